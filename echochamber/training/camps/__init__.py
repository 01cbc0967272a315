"""Training the model that finds a thread's camps."""
