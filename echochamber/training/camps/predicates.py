"""The joint model's original input: a folder with a CSV file for each predicate."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.camps.joint import Evidence
from echochamber.sources.files.streams import EmptyFileError, TextFile
from echochamber.sources.values import as_number
from echochamber.training.camps.rule_weights import LabelledGraph
from echochamber.training.records import (
    Record,
    archive_members,
    file_errors,
    header_for,
    is_archive,
    records_in,
)

Atoms = dict[tuple[str, str], float]

# The tutorial for the original model (psl-joint-stance) spells two predicates in two ways.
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
    return path.is_dir() or is_archive(path)


def read_predicates(path: Path) -> list[PredicateFolder]:
    """Every predicate folder in or under a folder, or in a tar file."""
    folders: dict[PurePath, dict[str, Atoms]] = defaultdict(dict)
    with file_errors(path):
        for place, stream in _files(path):
            folders[place.parent][_FILES[place.name]] = _atoms(stream, place)
    if not folders:
        raise InputError(f"{path.name} holds no predicate files such as localPro.csv.")
    return [_ground(place, predicates) for place, predicates in sorted(folders.items())]


def _files(path: Path) -> Iterator[tuple[PurePath, BinaryIO]]:
    if path.is_dir():
        files = (file for file in path.rglob("*.csv") if file.name in _FILES)
        return ((file, io.BytesIO(file.read_bytes())) for file in files)
    members = archive_members(path, lambda name: name in _FILES)
    return ((path / place, stream) for place, stream in members)


def _atoms(stream: BinaryIO, place: PurePath) -> Atoms:
    try:
        file = TextFile(stream, str(place))
    except EmptyFileError:
        return {}
    records = records_in(file, header_for(file, ("first", "second"), optional=("value",)))
    return {(atom.fields["first"], atom.fields["second"]): _truth_value(atom) for atom in records}


def _truth_value(atom: Record) -> float:
    """An atom without a third column is simply true."""
    value = as_number(atom.fields.get("value", 1))
    if value is None or not 0 <= value <= 1:
        raise atom.fault("the third column must be a number from 0 to 1")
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
