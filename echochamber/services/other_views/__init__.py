"""For any article, with no reader: the other side of its story, and opposing arguments."""
