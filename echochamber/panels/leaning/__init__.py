"""The political leaning of American political text, read from its word counts."""

from echochamber.panels.leaning.model import score_leaning

__all__ = ["score_leaning"]
