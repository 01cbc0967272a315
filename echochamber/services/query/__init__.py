"""Finding posts: by their words, their facts or their positions."""
