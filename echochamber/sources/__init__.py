"""The outside world, turned into plain post records."""
