"""A ChangeMyView text as it stood before anyone answered.

Whatever was added later gives the outcome away: an edit alone predicts a changed view better than
any honest model does.
"""

import re

from echochamber.text.own_words import blank, own_words

_FOOTER = re.compile(r"Hello, users of CMV.*", re.DOTALL)
_HINDSIGHT = re.compile(
    r"""
    [∆Δ] | &\#8710 | !delta | /u/\w
    | \b(?:a|my|the|award|awarded|awarding)[ ]delta\b(?![ ](?:variant|of|between|in)\b) | \bdeltas\b
    | \b(?:view|mind)[ ](?:has[ ](?:been[ ])?|is[ ]|was[ ])?changed\b
    | \b(?:you|you've|have|has)[ ](?:all[ ])?changed[ ]my[ ](?:view|mind)
    | \bthank(?:s|[ ]you)\b[^.\n]{0,40}\b(?:responses|replies|comments|answers|discussion)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Every match holds one of these, and finding none spares most lines the slow pattern.
_HINDSIGHT_HINTS = ("∆", "δ", "&#8710", "delta", "/u/", "changed", "thank")


def as_first_written(text: str) -> str:
    """Blank quotes, edits, the moderators' footer and talk of the outcome. Offsets are kept."""
    kept = blank(own_words(text), _FOOTER)
    return "\n".join(map(_blank_from_hindsight, kept.split("\n")))


def _blank_from_hindsight(line: str) -> str:
    """Keep the sentences before the one that tells the outcome."""
    lowered = line.lower()
    sign = any(hint in lowered for hint in _HINDSIGHT_HINTS) and _HINDSIGHT.search(line)
    if not sign:
        return line
    sentence_start = max(line.rfind(mark, 0, sign.start()) for mark in ".!?") + 1
    return line[:sentence_start].ljust(len(line))
