"""Training the models of malleability and of winning replies."""
