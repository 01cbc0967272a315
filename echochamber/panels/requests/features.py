"""What is measured in a request: its text and, where known, its date and its author."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Self

import numpy as np

from echochamber.panels.cues import Span
from echochamber.panels.requests.requester import FACTS
from echochamber.panels.requests.wording import WORDING, blank_denials
from echochamber.text.lexicon import LINK, english_words
from echochamber.text.own_words import blank, blank_edits
from echochamber.text.times import from_seconds

_IMAGE = re.compile(
    r"imgur\.|i\.redd\.it|flickr\.|ibb\.co|postimg\.|photo|picture|image"
    r"|\.(?:jpe?g|png|gif|webp|heic)\b",
    re.IGNORECASE,
)
_MARKS = {
    "exclamations": re.compile(r"!"),
    "figures": re.compile(r"\d+"),
    "sums_of_money": re.compile(r"[$£€]"),
    "lower_case_i": re.compile(r"\bi\b"),
    "smiles": re.compile(r":-?[)D]"),
    "frowns": re.compile(r":-?\("),
}
_SECONDS_IN_A_DAY = 86_400
_ERAS = 9

TEXT_COLUMNS = ("length", "title_length", "paragraphs", "link", "image", *_MARKS, *WORDING.names)
_DATE_COLUMNS = (
    *("later_date", "early_in_the_utc_day", "near_utc_midnight", "late_in_the_month", "weekend"),
    *(f"era_{number}_of_{_ERAS}" for number in range(1, _ERAS + 1)),
)
_FACT_COLUMNS = (*FACTS, "has_posted_in_the_community", "has_an_older_account")
COLUMNS = (*TEXT_COLUMNS, *_DATE_COLUMNS, *_FACT_COLUMNS)


class View(Enum):
    """What is known of a request. Each view has its own model, so each is calibrated."""

    TEXT = "text alone"
    DATED = "text and date"
    PERSONAL = "text and requester"
    FULL = "text, date and requester"

    @classmethod
    def of(cls, *, dated: bool, personal: bool) -> "View":
        return [[cls.TEXT, cls.PERSONAL], [cls.DATED, cls.FULL]][dated][personal]

    @property
    def mask(self) -> np.ndarray:
        """Which of `COLUMNS` this view may see."""
        seen = [True, self in (View.DATED, View.FULL), self in (View.PERSONAL, View.FULL)]
        return np.repeat(seen, [len(TEXT_COLUMNS), len(_DATE_COLUMNS), len(_FACT_COLUMNS)])


@dataclass(frozen=True)
class RequestText:
    title: str
    body: str
    """With denials blanked, and edits too, since those are mostly thanks for help that has come."""
    words: list[str]

    @classmethod
    def read(cls, title: str, text: str) -> Self:
        title, body = blank_denials(title), blank_denials(blank_edits(text))
        return cls(title, body, english_words(f"{title}\n{body}"))

    def measure(self) -> np.ndarray:
        """One value for each of `TEXT_COLUMNS`."""
        prose = blank(f"{self.title}\n{self.body}", LINK)
        links = LINK.findall(self.body)
        matches = WORDING.count(self.words)
        counts = [
            len(self.words),
            len(self.title.split()),
            sum(bool(line.strip()) for line in self.body.split("\n")),
            bool(links),
            any(map(_IMAGE.search, links)),
            *(len(pattern.findall(prose)) for pattern in _MARKS.values()),
            *(matches[name] for name in WORDING.names),
        ]
        return np.log1p(np.array(counts, float))

    def locate(self) -> dict[str, list[Span]]:
        """The traits that the title or body shows, each with its spans in the body."""
        spans = WORDING.locate(f"{self.title}\n{self.body}")
        # The "pay" of "pay it forward" tells no story of money trouble.
        promises = {start for start, _ in spans["reciprocity"]}
        spans["money"] = [span for span in spans["money"] if span[0] not in promises]
        shift = len(self.title) + 1
        traits = {
            name: [(start - shift, end - shift) for start, end in found if start >= shift]
            for name, found in spans.items()
            if found
        }
        if images := [link.span() for link in LINK.finditer(self.body) if _IMAGE.search(link[0])]:
            traits["image"] = images
        return traits


def all_columns(
    text: np.ndarray, timestamp: float, period: tuple[float, float], facts: np.ndarray
) -> np.ndarray:
    """One value for each of `COLUMNS`. `period` spans the training requests."""
    return np.concatenate([text, _date_columns(timestamp, period), _fact_columns(facts)])


def _date_columns(timestamp: float, period: tuple[float, float]) -> np.ndarray:
    moment = from_seconds(timestamp)
    progress = np.interp(timestamp, period, (0, 1))
    clock = 2 * np.pi * timestamp / _SECONDS_IN_A_DAY
    # A community's generosity drifts. Overlapping eras let a linear model follow the drift.
    nearness_to_eras = 1 - abs(progress * (_ERAS - 1) - np.arange(_ERAS))
    calendar = [progress, np.sin(clock), np.cos(clock), moment.day, moment.weekday() >= 5]
    return np.concatenate([calendar, nearness_to_eras.clip(0)])


def _fact_columns(facts: np.ndarray) -> np.ndarray:
    # Ramps, not steps, so that a fact which was filled in counts for no more than it should.
    days = [FACTS.index("days_since_first_post_on_raop"), FACTS.index("account_age_in_days")]
    return np.concatenate([facts, facts[days].clip(0, 1)])
