"""Predictions about a text, with their reasons and measured accuracy."""
