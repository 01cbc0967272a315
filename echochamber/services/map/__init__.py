"""The map of posts."""
