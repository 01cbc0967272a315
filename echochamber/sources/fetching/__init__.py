"""HTTP: one paced client that keeps away from private addresses."""
