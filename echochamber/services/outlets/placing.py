"""Naming the camps, and placing outlets in them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

from echochamber.errors import InputError
from echochamber.services.lenses.table_files import write_csv, write_table
from echochamber.services.library import Library
from echochamber.sources.files.outlet_lists import read_outlet_list
from echochamber.sources.outlets import site_of
from echochamber.sources.records import Problem
from echochamber.sources.sides import LEFT_AND_RIGHT, Camps, parse_side
from echochamber.sources.values import as_line, as_number, fold_name, means_missing
from echochamber.store import changes, divide, outlets

LONGEST_CAMP = 30
_HEADINGS = ["outlet", "side"]


def camps(library: Library) -> Camps:
    with library.database.read() as connection:
        return divide.camps(connection)


def name_camps(library: Library, low: str, high: str) -> Camps:
    """Outlets keep their places, so an outlet that was on the left is now in the first camp."""
    named = Camps(*(as_line(name, "a camp's name", LONGEST_CAMP) for name in (low, high)))
    folded = Camps(*map(fold_name, named))
    for name in named:
        if (
            means_missing(name)
            or as_number(name) is not None
            or fold_name(name) in ("", "neither", "center")
        ):
            raise InputError(
                f"“{name}” cannot name a camp. Give two words, such as Leave and Remain."
            )
    if folded.low == folded.high:
        raise InputError("The two camps need different names.")
    named = named if folded.are_named else LEFT_AND_RIGHT
    with library.database.write() as connection:
        divide.set_camps(connection, named)
    return named


def place(library: Library, chosen: Mapping[str, Any]) -> None:
    """A side is a camp's name, a number, or None. A site may be placed before it has posts."""
    with library.database.write() as connection:
        changes.lock_library(connection)
        directory, named = outlets.directory(connection), divide.camps(connection)
        sides = {name: parse_side(side, named) for name, side in chosen.items()}
        for name, side in sides.items():
            if side is not None and not (directory.find(name) or site_of(name)):
                raise directory.unknown(name)
        divide.set_sides(connection, directory, sides)


def import_sides(library: Library, file: BinaryIO, name: str) -> tuple[int, list[str]]:
    """How many outlets the list placed, and what was skipped. They need have no posts yet."""
    rows = list(read_outlet_list(file, name, camps(library)))
    problems = [str(row) for row in rows if isinstance(row, Problem)]
    with library.database.write() as connection:
        changes.lock_library(connection)
        directory = outlets.directory(connection)
        given: dict[str, set[float]] = {}
        for outlet, side in (row for row in rows if not isinstance(row, Problem)):
            given.setdefault(directory.meant_by(outlet), set()).add(side)
        sides = {outlet: min(found) for outlet, found in given.items() if len(found) == 1}
        problems += [
            f"“{outlet}” is listed with different sides, so it is left as it was"
            for outlet in given
            if outlet not in sides
        ]
        if not sides:
            raise InputError(f"{name} gives no outlet a side. {' '.join(problems[:1])}".strip())
        divide.set_sides(connection, directory, sides)
    return len(sides), problems


def export_sides(library: Library, target: Path | BinaryIO) -> int:
    """Outlets with no side are listed too, so that the file can be filled in and brought back."""
    with library.database.read() as connection:
        directory, named = outlets.directory(connection), divide.camps(connection)
        sides = divide.sides(connection, directory)
    # Another library may know the outlet only by its address.
    rows = sorted(
        [directory.site_named(name) or name, named.word_for(sides[name]) if name in sides else ""]
        for name in {*directory.names, *sides}
    )
    if isinstance(target, Path):
        return write_table(target, _HEADINGS, rows)
    return write_csv(_HEADINGS, rows, target)
