"""What pages and REST calls share: who is asking, limits, safety checks and errors."""
