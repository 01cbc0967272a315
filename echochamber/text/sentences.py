"""The sentences of an English text."""

import re

_ABBREVIATIONS = (
    "Mr",
    "Mrs",
    "Ms",
    "Dr",
    "St",
    "Sen",
    "Rep",
    "Gov",
    "Prof",
    "vs",
    "v",
    "e.g",
    "i.e",
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
# Starting on a plain set of characters lets the engine skip ahead, which is three times as fast.
_BREAK = re.compile(rf"""([.!?…\n](?:(?<=\n)|(?<!\b[A-Z]\.){_NOT_ABBREVIATED}["'”’)\]]*(?=\s)))""")


def split_sentences(text: str) -> list[str]:
    """Each is an exact substring of `text`, so a page can find and highlight it."""
    pieces = _BREAK.split(text)
    pairs = zip(pieces[::2], [*pieces[1::2], None], strict=True)
    return [sentence for body, end in pairs if (sentence := (body + (end or "")).strip())]
