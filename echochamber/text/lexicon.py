"""Named lists of English words and phrases, counted in a text or located in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from echochamber.text.own_words import blank

LINK = re.compile(r"(?:https?://|www\.)[^\s)\]>]+")

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)*")
# `str.lower` makes some letters longer, which would shift every offset after them.
_FOLD = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"abcdefghijklmnopqrstuvwxyz")


def english_words(text: str) -> list[str]:
    """Unlike `tokenize`, this keeps "let's" apart from "let", and its words can be located."""
    return _WORD.findall(_fold(text))


class Lexicon:
    def __init__(self, lists: Mapping[str, str]) -> None:
        """Each list holds lower-case entries between spaces. Underscores join a phrase."""
        self.names = tuple(lists)
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for name, entries in lists.items():
            for phrase in sorted((entry.split("_") for entry in entries.split()), key=len)[::-1]:
                self._by_first_word.setdefault(phrase[0], []).append((name, phrase))

    def count(self, words: list[str]) -> Counter[str]:
        return Counter(name for name, _, _ in self._matches(words))

    def locate(self, text: str) -> defaultdict[str, list[tuple[int, int]]]:
        """For each list, the character spans of exactly the matches that `count` counts."""
        found = list(_WORD.finditer(_fold(text)))
        spans = defaultdict(list)
        for name, start, stop in self._matches([word[0] for word in found]):
            spans[name].append((found[start].start(), found[stop - 1].end()))
        return spans

    def _matches(self, words: list[str]) -> Iterator[tuple[str, int, int]]:
        """Within one list the longest phrase wins, and matches do not overlap."""
        free_from = dict.fromkeys(self.names, 0)
        for start, word in enumerate(words):
            for name, phrase in self._by_first_word.get(word, ()):
                stop = start + len(phrase)
                if start >= free_from[name] and words[start:stop] == phrase:
                    free_from[name] = stop
                    yield name, start, stop


def _fold(text: str) -> str:
    plain = blank(text, LINK).replace("’", "'")
    return plain.encode("ascii", "replace").translate(_FOLD).decode()
