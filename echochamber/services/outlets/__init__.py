"""The library's outlets, and the camps that the admin has placed them in."""
