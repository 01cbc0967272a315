"""What to read next, and how wide a history is. Arrays in, dataclasses out."""
