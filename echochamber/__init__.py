"""Echochamber shows people their reading bubble and leads them out of it."""
