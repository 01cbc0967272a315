"""One reader: their session, preferences, visits and lists."""
