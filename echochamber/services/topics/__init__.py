"""A lens's topics: describing and renaming them."""
