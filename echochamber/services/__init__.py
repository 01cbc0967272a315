"""Use cases. Each takes a Library, and is all that a page, REST call or command needs."""
