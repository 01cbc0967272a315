"""How open to persuasion an author sounds, and which reply is likelier to change their view."""

from echochamber.panels.persuasion.malleability import Malleability, judge_malleability
from echochamber.panels.persuasion.pairs import (
    Comparison,
    compare_replies,
    comparison_note,
    strongest_reply,
)

__all__ = [
    "Comparison",
    "Malleability",
    "compare_replies",
    "comparison_note",
    "judge_malleability",
    "strongest_reply",
]
