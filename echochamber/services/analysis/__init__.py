"""The panels, on a stored post or on any text."""
