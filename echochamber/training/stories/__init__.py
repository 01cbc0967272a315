"""Training the model that tells whether two posts are one story."""
