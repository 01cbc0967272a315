"""The joint model's original input: a folder with a CSV file for each predicate."""

import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.camps.joint import Evidence
from echochamber.panels.rows import Row, reading
from echochamber.panels.tables import table_rows
from echochamber.training.camps.rule_weights import LabelledGraph

Atoms = dict[tuple[str, str], float]

# The write-up spells two of the predicates in two ways.
_FILES = {
    "localPro.csv": "localPro",
    "localDisagrees.csv": "localDisagrees",
    "localDisagree.csv": "localDisagrees",
    "isProAuth.csv": "isProAuth",
    "isPro.csv": "isProAuth",
    "disagrees.csv": "disagrees",
    "responds.csv": "responds",
    "participates.csv": "participates",
}
_SUREST = 0.999


@dataclass(frozen=True)
class PredicateFolder:
    place: PurePath
    authors: list[tuple[str, str]]
    """The (author, topic) of each row of the graph."""
    graph: LabelledGraph


def holds_predicates(path: Path) -> bool:
    with reading(path):
        return path.is_dir() or tarfile.is_tarfile(path)


def read_predicates(path: Path) -> list[PredicateFolder]:
    """Every predicate folder in or under a folder, or in a tar file."""
    folders: dict[PurePath, dict[str, Atoms]] = defaultdict(dict)
    with reading(path):
        for place, data in _files(path):
            text = data.decode("utf-8-sig", errors="replace")
            folders[place.parent][_FILES[place.name]] = _atoms(text, place)
    if not folders:
        raise InputError(f"{path.name} holds no predicate files such as localPro.csv.")
    return [_ground(place, predicates) for place, predicates in sorted(folders.items())]


def _files(path: Path) -> Iterator[tuple[PurePath, bytes]]:
    if path.is_dir():
        yield from ((f, f.read_bytes()) for f in path.rglob("*.csv") if f.name in _FILES)
        return
    with tarfile.open(path) as archive:
        for member in archive:
            wanted = member.isfile() and PurePath(member.name).name in _FILES
            if wanted and (file := archive.extractfile(member)):
                yield path / member.name, file.read()


def _atoms(text: str, place: PurePath) -> Atoms:
    """A row without a third column is simply true."""
    first_line = text.partition("\n")[0]
    valued = first_line.count(",") + first_line.count("\t") > 1
    rows = table_rows(text, str(place), ("first", "second", "value")[: 2 + valued])
    return {(row.fields["first"], row.fields["second"]): _truth_value(row) for row in rows}


def _truth_value(row: Row) -> float:
    try:
        value = float(row.fields.get("value", 1))
    except ValueError:
        value = np.nan
    if not 0 <= value <= 1:
        raise row.fault("the third column must be a number from 0 to 1")
    return value


def _ground(place: PurePath, predicates: dict[str, Atoms]) -> PredicateFolder:
    for name in ("localPro", "localDisagrees"):
        if name not in predicates:
            raise InputError(f"{place} has no {name}.csv.")
    local_pro, local_disagree = predicates["localPro"], predicates["localDisagrees"]
    authors = list(local_pro | predicates.get("participates", {}))
    row_of = {author: row for row, author in enumerate(authors)}
    topics = sorted({topic for _, topic in authors})
    replies = [
        (first, second, topic)
        for (first, second), value in predicates.get(
            "responds", dict.fromkeys(local_disagree, 1)
        ).items()
        for topic in topics
        if value and first != second and (first, topic) in row_of and (second, topic) in row_of
    ]
    pairs = [(row_of[first, topic], row_of[second, topic]) for first, second, topic in replies]
    ends = [(first, second) for first, second, _ in replies]
    evidence = Evidence(
        np.array(pairs, int).reshape(-1, 2),
        np.column_stack([_log_odds(local_pro, authors), np.ones(len(authors))]),
        _log_odds(local_disagree, ends),
    )
    sides = np.sign(_log_odds(predicates.get("isProAuth", {}), authors))
    crossings = np.sign(_log_odds(predicates.get("disagrees", {}), ends))
    return PredicateFolder(place, authors, LabelledGraph(evidence, sides, crossings))


def _log_odds(atoms: Atoms, wanted: list[tuple[str, str]]) -> np.ndarray:
    chances = np.array([atoms.get(atom, 0.5) for atom in wanted]).clip(1 - _SUREST, _SUREST)
    return np.log(chances / (1 - chances))
