"""The files in the cache folder, all of which are derived from the database."""
