"""The shapes of requests and responses. Forms and commands are checked by them too."""
