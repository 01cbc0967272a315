"""What to offer a reader next, and why."""
