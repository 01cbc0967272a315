"""Training the model of requests for help."""
