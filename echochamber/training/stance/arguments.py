"""Labelled arguments, from the files of ProCon, IBM Debater, VAST and Perspectrum."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from echochamber.panels.stance.passages import Case, tidy_question
from echochamber.training.records import (
    Record,
    read_records,
)


@dataclass(frozen=True)
class Argument:
    case: Case
    pro: bool | None
    """None where the text takes no side on the question."""
    source: str


@dataclass(frozen=True)
class _Layout:
    question: str
    text: str
    side: str
    sides: dict[str, bool | None]


PROCON_COLUMNS = ("label", "question", "argument")
_LAYOUTS = (
    _Layout("question", "text", "side", {"pro": True, "con": False, "none": None}),
    _Layout("question", "argument", "label", {"01": True, "10": False}),
    _Layout("topic", "argument", "stance_WA", {"1": True, "-1": False, "0": None}),
    _Layout("topicText", "claims.claimCorrectedText", "claims.stance", {"pro": True, "con": False}),
    _Layout("new_topic", "post", "label", {"1": True, "0": False, "2": None}),
)
_PERSPECTRUM_SIDES = {"SUPPORT": True, "UNDERMINE": False}


def read_arguments(paths: Sequence[Path]) -> list[Argument]:
    """Each question and text once, since ProCon's own files repeat them."""
    records = [
        (path.name, record) for path in paths for record in read_records(path, PROCON_COLUMNS)
    ]
    # Perspectrum keeps its texts in one file, and its claims and labels in another.
    pool = {
        str(record.fields["pId"]): record.get("text", str)
        for _, record in records
        if "pId" in record.fields
    }
    distinct: dict[Case, Argument] = {}
    for source, record in records:
        for question, text, pro in _labelled_texts(record, pool):
            case = Case(tidy_question(question), text)
            if case.question and text.strip():
                distinct.setdefault(case, Argument(case, pro, source))
    return list(distinct.values())


def _labelled_texts(record: Record, pool: dict[str, str]) -> Iterator[tuple[str, str, bool | None]]:
    if "perspectives" in record.fields:
        yield from _perspectives(record, pool)
    elif "pId" not in record.fields:
        layout = max(_LAYOUTS, key=lambda layout: _fields_present(layout, record))
        side = layout.sides[record.choice(layout.side, list(layout.sides))]
        yield record.get(layout.question, str), record.get(layout.text, str), side


def _fields_present(layout: _Layout, record: Record) -> int:
    return len(record.fields.keys() & {layout.question, layout.text, layout.side})


def _perspectives(claim: Record, pool: dict[str, str]) -> Iterator[tuple[str, str, bool | None]]:
    for entry in claim.get("perspectives", list):
        cluster = Record.of(entry, claim.place)
        side = _PERSPECTRUM_SIDES.get(cluster.get("stance_label_3", str))
        for number in map(str, cluster.get("pids", list)):
            if number not in pool:
                raise claim.fault(f"perspective {number} is unknown; pass the pool file as well")
            yield claim.get("text", str), pool[number], side
