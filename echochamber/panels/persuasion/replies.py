"""What is measured in a reply: its substance, its form, and how it relates to the post."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.panels.cues import Span
from echochamber.panels.persuasion.cleaning import as_first_written
from echochamber.panels.persuasion.wording import WORDING, locate_habits, rates
from echochamber.text.lexicon import LINK, english_words
from echochamber.text.own_words import QUOTED_LINE, blank
from echochamber.text.stopwords import ENGLISH_STOP_WORDS

_MARKS = {
    "paragraphs": re.compile(r"^[ \t]*\S", re.MULTILINE),
    "list_items": re.compile(r"^[ \t]*(?:[*-]|\d{1,2}[.)]) ", re.MULTILINE),
    "emphasis": re.compile(r"\*[^\s*][^*\n]{0,200}\*"),
    "figures": re.compile(r"\d[\d,.]*%?"),
    "asides": re.compile(r"[(;:](?<!\]\()| - |--|—"),
    "questions": re.compile(r"\?"),
}
MEASUREMENTS = (
    *("length", "new_words", "title_echo", "title_coverage", "post_echo", "shared_style"),
    *("word_length", "clauses", "links", "quotes", *_MARKS, *WORDING.names),
)


@dataclass(frozen=True)
class Post:
    """The vocabulary of the post that replies answer."""

    title_words: frozenset[str]
    words: frozenset[str]
    has_body: bool

    @classmethod
    def read(cls, title: str, text: str) -> Self:
        heading = frozenset(english_words(title))
        body = english_words(as_first_written(text))
        return cls(heading - ENGLISH_STOP_WORDS, heading.union(body), bool(body))


@dataclass(frozen=True)
class Reply:
    original: str
    text: str
    """The author's own words, at their original offsets."""
    words: list[str]

    @classmethod
    def read(cls, original: str) -> Self:
        text = as_first_written(original)
        return cls(original, text, english_words(text))

    def measure(self, post: Post) -> np.ndarray:
        """One value for each of `MEASUREMENTS`."""
        size = len(self.words) + 1
        content = set(self.words) - ENGLISH_STOP_WORDS
        style = ENGLISH_STOP_WORDS.intersection(self.words)
        prose = blank(self.text, LINK)
        marks = [LINK.findall(self.text), QUOTED_LINE.findall(self.original)]
        marks += [pattern.findall(prose) for pattern in _MARKS.values()]
        values = [
            np.log(size),
            np.log1p(len(content - post.words)),
            sum(word in post.title_words for word in self.words) / size,
            len(content & post.title_words) / (len(post.title_words) + 1),
            post.has_body * len(content & post.words) / (len(content) + 1),
            post.has_body * len(style & post.words) / (len(style) + 1),
            sum(map(len, self.words)) / size,
            prose.count(",") / size,
            *np.log1p(list(map(len, marks))),
            *rates(self.words),
        ]
        return np.array(values)

    def locate(self) -> dict[str, list[Span]]:
        """The spans behind those measurements that can be pointed at."""
        prose = blank(self.text, LINK)
        spans = locate_habits(self.text)
        spans["links"] = [link.span() for link in LINK.finditer(self.text)]
        spans["quotes"] = [quote.span() for quote in QUOTED_LINE.finditer(self.original)]
        for name in ("emphasis", "figures", "questions"):
            spans[name] = [mark.span() for mark in _MARKS[name].finditer(prose)]
        return spans
