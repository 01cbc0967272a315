"""Labelled arguments, from the files of ProCon, IBM Debater, VAST and Perspectrum."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from echochamber.panels.rows import Row, as_row
from echochamber.panels.stance.passages import Case, tidy_question
from echochamber.panels.tables import chosen, file_rows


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


_PROCON_COLUMNS = ("label", "question", "argument")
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
    rows = [(path.name, row) for path in paths for row in file_rows(path, _PROCON_COLUMNS)]
    # Perspectrum keeps its texts in one file, and its claims and labels in another.
    pool = {str(row.fields["pId"]): row.get("text", str) for _, row in rows if "pId" in row.fields}
    distinct: dict[Case, Argument] = {}
    for source, row in rows:
        for question, text, pro in _labelled_texts(row, pool):
            case = Case(tidy_question(question), text)
            if case.question and text.strip():
                distinct.setdefault(case, Argument(case, pro, source))
    return list(distinct.values())


def _labelled_texts(row: Row, pool: dict[str, str]) -> Iterator[tuple[str, str, bool | None]]:
    if "perspectives" in row.fields:
        yield from _perspectives(row, pool)
    elif "pId" not in row.fields:
        layout = max(_LAYOUTS, key=lambda layout: _fields_present(layout, row))
        side = layout.sides[chosen(row, layout.side, list(layout.sides))]
        yield row.get(layout.question, str), row.get(layout.text, str), side


def _fields_present(layout: _Layout, row: Row) -> int:
    return len(row.fields.keys() & {layout.question, layout.text, layout.side})


def _perspectives(claim: Row, pool: dict[str, str]) -> Iterator[tuple[str, str, bool | None]]:
    for entry in claim.get("perspectives", list):
        cluster = as_row(entry, claim.place)
        side = _PERSPECTRUM_SIDES.get(cluster.get("stance_label_3", str))
        for number in map(str, cluster.get("pids", list)):
            if number not in pool:
                raise claim.fault(f"perspective {number} is unknown; pass the pool file as well")
            yield claim.get("text", str), pool[number], side
