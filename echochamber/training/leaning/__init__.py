"""Training the model of political leaning."""
