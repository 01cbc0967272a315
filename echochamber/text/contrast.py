"""The phrases that set two groups of texts apart: weighted log-odds with a prior.

The method is that of Monroe, Colaresi and Quinn, "Fightin' Words" (2008). A phrase counts once
for each text that has it, so that no single text can make it look typical.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import regex
from scipy.special import ndtr, rel_entr

from echochamber.text.ngrams import LONGEST, Ngrams, find_ngrams
from echochamber.text.plurals import word_forms
from echochamber.text.sentences import split_sentences
from echochamber.text.stopwords import FILLER_WORDS, stop_words
from echochamber.text.tokens import tokenize

_LEAST_TEXTS = 10
_LEAST_SHARE = 0.002
_PRIOR_TEXTS = 1.0
"""Each group is imagined to have about this many more texts with the phrase."""
_FALSE_DISCOVERIES = 0.05
_FALSE_ALARMS = 0.005
"""How often two groups that do not differ may be given any phrase."""
_INTERVAL = 1.96
_LEAST_RATIO = 1.3
_ONE_SIDED_5_PERCENT = 1.64
_NEARLY_ALL, _HABIT_RATIO = 0.9, 3
_BOILERPLATE_REPEATS = 3
_COVERED = 0.6
"""A phrase gives way to a longer one that accounts for this share of its texts."""
_EXAMPLE_LENGTH, _TEXTS_TRIED = 140, 8
_EXAMPLE_MARGIN = 160


class Group(NamedTuple):
    texts: Sequence[str]
    outlets: Sequence[str | None]


@dataclass(frozen=True)
class Difference:
    phrase: str
    log_odds: float
    """How much more this group uses it than the other does."""
    low: float
    high: float
    """The ends of the 95% interval."""
    posts: int
    other_posts: int
    example: str
    example_index: int
    """Which of the group's texts the example is from."""


def contrast(
    a: Group,
    b: Group,
    limit: int,
    languages: Sequence[str] = (),
    *,
    is_wanted: Callable[[tuple[str, ...], int], bool] | None = None,
) -> tuple[list[Difference], list[Difference]]:
    """Each group's phrases, the clearest first. Only what is too large to be chance is given.

    A handful of texts can prove nothing, so a caller may choose instead with `is_wanted`. It is
    given each phrase's words, and 0 or 1 for the group that uses it more.
    """
    texts = [*a.texts, *b.texts]
    least = 1 if is_wanted else max(_LEAST_TEXTS, round(_LEAST_SHARE * len(texts)))
    texts = texts if is_wanted else _without_repeats(texts)
    ngrams = find_ngrams(texts, stop_words(languages), least)
    outlets, is_in_a = (
        np.array([one or "" for one in (*a.outlets, *b.outlets)]),
        np.arange(len(texts)) < len(a.texts),
    )
    found = []
    for side, ours in enumerate((is_in_a, ~is_in_a)):
        odds = _log_odds(ngrams, ours, ~ours)
        if is_wanted:
            runs = [
                run
                for run in np.flatnonzero(odds.scores > 0).tolist()
                if is_wanted(ngrams.words_of(run), side)
            ]
        else:
            runs = list(_beyond_one_outlet(ngrams, odds, _beyond_chance(odds), ours, outlets))
        own_texts = [text for text, is_ours in zip(texts, ours, strict=True) if is_ours]
        described = (
            _difference(ngrams, odds, run, own_texts, len(a.texts) * side)
            for run in _distinct(ngrams, odds, sorted(runs, key=lambda run: -odds.scores[run]))
        )
        found.append(list(islice(filter(None, described), limit)))
    return found[0], found[1]


class _Odds(NamedTuple):
    """For each phrase."""

    ours: np.ndarray
    theirs: np.ndarray
    logs: np.ndarray
    errors: np.ndarray
    scores: np.ndarray
    """In standard errors."""
    is_large: np.ndarray
    """By the share of texts that have it, too."""


def _log_odds(ngrams: Ngrams, ours: np.ndarray, theirs: np.ndarray) -> _Odds:
    """Against all of a group's phrases, so that writing longer texts is no difference."""
    counts = np.array([ours, theirs], np.int32) @ ngrams.used
    totals = counts.sum(axis=1, keepdims=True) + 1
    # The prior is shared out by size, so it pulls towards no difference.
    smoothed = counts + 2 * _PRIOR_TEXTS * totals / totals.sum()
    shares = np.log(smoothed / (totals + 2 * _PRIOR_TEXTS - smoothed))
    logs = shares[0] - shares[1]
    # A text has a phrase at most once, so the count of a common one varies less.
    unused = 1 - counts.sum(axis=0) / (ours.sum() + theirs.sum() + 1)
    errors = np.sqrt(unused * (1 / smoothed).sum(axis=0))
    # The likelihood ratio, because logs over errors misses a phrase that one group never uses.
    expected = counts.sum(axis=0) * totals / totals.sum()
    deviance = 2 * rel_entr(counts, expected).sum(axis=0).clip(min=0) / unused
    is_large = (logs > np.log(_LEAST_RATIO)) & (
        counts[0] * theirs.sum() > _LEAST_RATIO * counts[1] * ours.sum()
    )
    return _Odds(counts[0], counts[1], logs, errors, np.sign(logs) * np.sqrt(deviance), is_large)


def _beyond_chance(odds: _Odds) -> np.ndarray:
    """Benjamini and Hochberg's rule, since among thousands of phrases some always stand out."""
    chances = 2 * ndtr(-abs(odds.scores))
    ordered = np.sort(chances)
    passing = ordered[ordered <= _FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1) / len(ordered)]
    differ_at_all = chances.min(initial=1) * max(1, len(chances)) < _FALSE_ALARMS
    return np.flatnonzero(differ_at_all & (chances <= passing.max(initial=-1)) & odds.is_large)


def _beyond_one_outlet(
    ngrams: Ngrams, odds: _Odds, runs: np.ndarray, ours: np.ndarray, outlets: np.ndarray
) -> Iterator[int]:
    """Less the names of outlets, and what a group says only because of one of its outlets."""
    used, own_outlets, without = ngrams.used[:, runs][ours], outlets[ours], dict[str, _Odds]()
    sizes = Counter(own_outlets)
    for run, (start, end) in zip(runs.tolist(), pairwise(used.indptr.tolist()), strict=True):
        [(outlet, uses)] = Counter(own_outlets[used.indices[start:end]]).most_common(1)
        name, letters = (
            "".join(tokenize(outlet.rpartition(".")[0] or outlet)),
            "".join(ngrams.words_of(run)),
        )
        if name.startswith(letters) or name.endswith(letters):
            continue
        # An outlet that is nearly all of its group is what is being compared.
        if outlet and sizes[outlet] < _NEARLY_ALL * len(own_outlets):
            if outlet not in without:
                without[outlet] = _log_odds(ngrams, ours & (outlets != outlet), ~ours)
            rest, others = without[outlet], len(own_outlets) - sizes[outlet]
            is_its_habit = (
                2 * uses > end - start
                and uses * others > _HABIT_RATIO * rest.ours[run] * sizes[outlet]
            )
            if (
                is_its_habit
                or rest.scores[run] < _ONE_SIDED_5_PERCENT
                or rest.logs[run] < odds.logs[run] / 2
            ):
                continue
        yield run


def _without_repeats(texts: Sequence[str]) -> list[str]:
    """A reprinted line counts once, and a footer not at all."""
    lines = [list(dict.fromkeys(map(str.strip, text.split("\n")))) for text in texts]
    repeats = Counter(line for own in lines for line in own)
    return [
        "\n".join(
            line for line in own if repeats.pop(line, _BOILERPLATE_REPEATS) < _BOILERPLATE_REPEATS
        )
        for own in lines
    ]


def _distinct(ngrams: Ngrams, odds: _Odds, runs: Sequence[int]) -> Iterator[int]:
    """Less what a longer phrase, or the same one in the singular or plural, has said."""
    words = {run: ngrams.words_of(run) for run in runs}
    longer: Counter[tuple[str, ...]] = Counter()
    for run, own in words.items():
        for part in (own[:-1], own[1:], own[1:-1], own[:-2], own[2:]):
            longer[part] = max(longer[part], odds.ours[run])
    said, ends = set[tuple[str, ...]](), set[tuple[str, ...]]()
    for run, own in words.items():
        # "Speaker John Boehner" goes on from "House Speaker John".
        is_covered = longer[own] >= _COVERED * odds.ours[run] or not ends.isdisjoint(
            {("head", *own[1:]), ("tail", *own[:-1])}
        )
        if not (is_covered or own in said or FILLER_WORDS.issuperset(own)):
            said |= {(*own[:-1], form) for form in word_forms(own[-1])}
            ends |= {("head", *own[:-1]), ("tail", *own[1:])} if len(own) == LONGEST else set()
            yield run


def _difference(
    ngrams: Ngrams, odds: _Odds, run: int, own_texts: Sequence[str], first_row: int
) -> Difference | None:
    """The phrase is spelled as its texts mostly do. The example is a sentence of fair length."""
    words = (regex.escape(word).replace("'", "['’]") for word in ngrams.words_of(run))
    pattern = r"(?:['’]s)?['’\s-]+".join(words)
    # Only scripts that have capitals are sure to have spaces between words.
    finder = regex.compile(rf"(?<!\p{{Cased}}){pattern}(?!\p{{Cased}})", regex.IGNORECASE)
    rows = ngrams.used[:, [run]].indices - first_row
    uses = [
        (index, use)
        for index in rows[(rows >= 0) & (rows < len(own_texts))][:_TEXTS_TRIED].tolist()
        for use in filter(None, map(finder.search, split_sentences(own_texts[index])))
    ]
    if not uses:
        return None
    index, use = min(uses, key=lambda one: abs(len(one[1].string) - _EXAMPLE_LENGTH))
    start, end = max(0, use.start() - _EXAMPLE_MARGIN), use.end() + _EXAMPLE_MARGIN
    example = "…" * (start > 0) + use.string[start:end] + "…" * (end < len(use.string))
    # A capital that only opens a sentence is not the phrase's own.
    inside = [one for _, one in uses if one.start()] or [use]
    [(spelling, _)] = Counter(one[0] for one in inside).most_common(1)
    logs, margin = float(odds.logs[run]), _INTERVAL * float(odds.errors[run])
    counts = int(odds.ours[run]), int(odds.theirs[run])
    return Difference(spelling, logs, logs - margin, logs + margin, *counts, example, index)
