"""The political leaning of American political text, read from its word counts."""

from echochamber.panels.leaning.model import read_leaning

__all__ = ["read_leaning"]
