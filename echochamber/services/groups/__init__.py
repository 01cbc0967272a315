"""Parts of the library: picking one out, sorting it into groups, and comparing two of those."""
