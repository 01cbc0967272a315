"""Getting posts into the library, and out of it again."""
