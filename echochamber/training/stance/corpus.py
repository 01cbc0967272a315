"""Everything that the stance model learns from, with the parts that are held out from it."""

import html
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from echochamber.errors import InputError
from echochamber.panels.persuasion.cleaning import as_first_written
from echochamber.panels.stance.passages import Case, tidy_question
from echochamber.training.camps.debates import Debate, read_debates
from echochamber.training.persuasion.corpus import read_pairs
from echochamber.training.records import read_records
from echochamber.training.stance.arguments import PROCON_COLUMNS, Argument, read_arguments
from echochamber.training.stance.rewording import checksum

Part = Literal["training", "calibration", "test"]

OPINIONS = "opinions under their own title"
REBUTTALS = "rebuttals under the title that they answer"

_TEST_SHARE = 0.15
_CALIBRATION_SHARE = 0.1
_FEWEST_QUESTIONS = 3
_FEWEST_WORDS_OF_A_POST = 20
_KIND_BY_FIELD = {
    "question": "arguments",
    "comments": "debates",
    "selftext": "opinions",
    "op_title": "pairs",
}


@dataclass(frozen=True)
class Article:
    title: str
    text: str


@dataclass(frozen=True)
class Corpus:
    arguments: list[Argument]
    debates: list[Debate]
    articles: list[Article]

    def part(self, part: Part) -> list[Argument]:
        return [a for a in self.arguments if self._parts[checksum(a.case.question)] == part]

    @cached_property
    def taught_topics(self) -> list[str]:
        """Every other question of the debates. The rest are left for measuring camps."""
        return sorted({debate.question for debate in self.debates})[::2]

    @cached_property
    def _parts(self) -> dict[int, Part]:
        keys = sorted({checksum(argument.case.question) for argument in self.arguments})
        if len(keys) < _FEWEST_QUESTIONS:
            raise InputError(f"Give arguments on at least {_FEWEST_QUESTIONS} questions.")
        test, calibration = (max(1, int(s * len(keys))) for s in (_TEST_SHARE, _CALIBRATION_SHARE))
        parts: dict[int, Part] = dict.fromkeys(keys, "training")
        parts.update(dict.fromkeys(keys[: test + calibration], "calibration"))
        parts.update(dict.fromkeys(keys[:test], "test"))
        return parts


def read_corpus(paths: Sequence[Path]) -> Corpus:
    files: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        files[_kind(path)].append(path)
    views = [
        _view(record.get("title", str), html.unescape(record.get("selftext", str, "")), OPINIONS)
        for path in files["opinions"]
        for record in read_records(path)
    ]
    for pair in read_pairs(files["pairs"]):
        views += [_view(pair.title, pair.text, OPINIONS), _view(pair.title, pair.winner, REBUTTALS)]
    distinct = {
        (view.case.question, view.source): view
        for view in views
        if view.case.question and len(view.case.text.split()) >= _FEWEST_WORDS_OF_A_POST
    }
    articles = [
        Article(record.get("title", str), record.get("text", str))
        for path in files["articles"]
        for record in read_records(path)
    ]
    arguments = [*read_arguments(files["arguments"]), *distinct.values()]
    return Corpus(arguments, read_debates(files["debates"])[0], articles)


def _kind(path: Path) -> str:
    fields = next(read_records(path, PROCON_COLUMNS)).fields
    if kinds := [kind for field, kind in _KIND_BY_FIELD.items() if field in fields]:
        return kinds[-1]
    return "articles" if "title" in fields else "arguments"


def _view(title: str, text: str, source: str) -> Argument:
    """On ChangeMyView a post defends its title, and a direct reply has to challenge it."""
    case = Case(tidy_question(html.unescape(title)), as_first_written(text))
    return Argument(case, source == OPINIONS, source)
