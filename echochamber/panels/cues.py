"""The reasons that a panel gives, tied to places in the text."""

from dataclasses import dataclass, field
from typing import Literal

Effect = Literal["raises", "lowers", "neutral"]
Span = tuple[int, int]

# In log-odds: about half a percentage point of probability.
_NOTICEABLE = 0.02


@dataclass(frozen=True)
class Cue:
    name: str
    note: str
    """One plain sentence for a reader."""
    effect: Effect
    spans: list[Span] = field(default_factory=list)
    """Character offsets into the original text, or into the reply that `about` names."""
    about: str | None = None
    """`a` or `b` when two replies are compared. The effect is then on that reply's chance."""


def effect_of(log_odds: float) -> Effect:
    if abs(log_odds) < _NOTICEABLE:
        return "neutral"
    return "raises" if log_odds > 0 else "lowers"
