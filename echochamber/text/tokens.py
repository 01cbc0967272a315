"""Lower-case words from text in any script. Stop words stay; links and bare numbers go."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import regex

TOKENISER_VERSION = 1
"""Stored beside each post's counts. Raise it whenever the words of a text change."""

LONGEST_WORD = 40

_LINK = re.compile(rb"(?:https?://|www\.)[!-~]+")
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{UNSPACED}]]"
_RUN = regex.compile(rf"([{UNSPACED}]+)|({SPACED}+(?:'{SPACED}+)*)", regex.VERSION1)
_LETTER = regex.compile(r"\p{L}")
_GRAPHEME = regex.compile(r"\X")


def ascii_folding(kept: str) -> bytes:
    """A table that lowers ASCII letters, and turns all punctuation but `kept` into spaces."""
    folded = (c.lower() if c.isalnum() or c in kept else " " for c in map(chr, range(128)))
    return "".join(folded).encode() + bytes(range(128, 256))


_KEEPING_APOSTROPHES = ascii_folding("'")


def tokenize(text: str) -> list[str]:
    return [word for chunk in fold(text).split() for word in chunk_words(chunk)]


def fold(text: str, table: bytes = _KEEPING_APOSTROPHES) -> bytes:
    """Chunks between spaces, cut at ASCII punctuation: several times faster than any pattern.

    Most are plain words, and the rest repeat so much that the Unicode-aware step rarely has to run.
    """
    data = text.encode(errors="ignore").lower()
    if b"://" in data or b"www." in data:
        data = _LINK.sub(b" ", data)
    return data.translate(table)


def chunk_words(chunk: bytes) -> tuple[str, ...]:
    if chunk.isalpha() and len(chunk) <= LONGEST_WORD:
        return (chunk.decode(),)
    return _unicode_words(chunk)


@lru_cache(maxsize=100_000)
def _unicode_words(chunk: bytes) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFKC", chunk.decode()).lower()
    words: list[str] = []
    for unspaced, spaced in _RUN.findall(folded.replace("’", "'").replace("\xad", "")):
        if unspaced:
            words += _character_pairs(unspaced)
        elif len(spaced) <= LONGEST_WORD and _LETTER.search(spaced):
            words.append(spaced.removesuffix("'s"))
    return tuple(words)


def _character_pairs(run: str) -> list[str]:
    """Overlapping pairs stand in for words in scripts that are written without spaces."""
    characters = _GRAPHEME.findall(run)
    return [first + second for first, second in pairwise(characters)] or characters
