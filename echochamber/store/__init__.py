"""The tables, every query, and the caches on disk that are derived from them."""
