"""What an author first wrote: a post without its quotes and the edits that came after replies.

Parts are blanked, not cut, so an offset into the result is an offset into the original.
"""

import re

QUOTED_LINE = re.compile(r"^[ \t]*(?:>|&gt;).*", re.MULTILINE)
SPEECH = re.compile(r'["“][^"“”\n]{0,600}["”]')

_EDIT_MARK = re.compile(
    r"""
    \bEDIT(?:ED)?\d{0,2}\b
    | (?i: \b(?:edit|edited|update)[ \d*\#]{0,6}:
         | ^[^\w\n]{0,8}(?:(?:final|last|ninja|quick)[ ])?edit\d{0,2}\b(?![ ](?!to\b|for\b)[a-z]) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_END_OF_ASIDE = re.compile(r"[)\]\n]|\Z")
_END_OF_LINE = re.compile(r"\n|\Z")
_WORDS_OF_A_POST = 8


def blank(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


def blank_edits(text: str) -> str:
    """An edit runs to the end of the text, unless it is in brackets or stands above the post."""
    # Looking for the bare words first is many times faster than the pattern, and they are rare.
    lowered = text.lower()
    if "edit" not in lowered and "update" not in lowered:
        return text
    pieces: list[str] = []
    position = words_kept = 0
    while mark := _EDIT_MARK.search(text, position):
        before = text[position : mark.start()]
        words_kept += len(before.split())
        if before.rstrip("*").endswith(("(", "[")):
            end = _next(_END_OF_ASIDE, text, mark.end())
        elif words_kept < _WORDS_OF_A_POST:
            end = _next(_END_OF_LINE, text, mark.end())
        else:
            end = len(text)
        pieces += [before, " " * (end - mark.start())]
        position = end
    return "".join(pieces) + text[position:]


def own_words(text: str) -> str:
    return blank_edits(blank(text, QUOTED_LINE))


def _next(pattern: re.Pattern[str], text: str, start: int) -> int:
    return next(pattern.finditer(text, start)).start()
