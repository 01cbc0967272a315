"""Training and measuring the models. Nothing that serves a request imports this."""
