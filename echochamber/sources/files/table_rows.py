"""The rows of a CSV or TSV file as people save it, one at a time and with their line numbers."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from echochamber.sources.files.streams import LONGEST_RECORD, Row, TextFile
from echochamber.sources.records import Problem
from echochamber.sources.values import clean, has_surrogates

DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30

csv.field_size_limit(LONGEST_RECORD)


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]
    known: int
    """How many of the names mean something to the reader."""

    def is_repeated_in(self, cells: list[str]) -> bool:
        """Joining files end to end leaves their headers among the rows."""
        return _column_names(cells[:1]) == self.names[:1] and _column_names(cells) == self.names


def split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def find_header(file: TextFile, is_known: Callable[[str], object]) -> Header:
    """The line and delimiter that give the most known names, which passes over title lines."""
    candidates = []
    for number, line in enumerate(file.head.split("\n")[:_HEADER_WITHIN], 1):
        for delimiter in DELIMITERS:
            cells = split_line(line, delimiter)
            known = len(set(filter(is_known, cells)))
            candidates.append(Header(number, delimiter, _column_names(cells), known))
    best = max(candidates, key=lambda header: (header.known, len(header.names)))
    if best.known:
        return best
    first_line = candidates[: len(DELIMITERS)]
    return max(first_line, key=lambda header: len(header.names))


def table_rows(file: TextFile, header: Header) -> Iterator[Row | Problem]:
    """Rows as dicts with every column, whose cells are all text."""
    width = len(header.names)
    for row in _cell_rows(file, header):
        if isinstance(row, Problem):
            yield row
        elif any(map(has_surrogates, row.value)):
            yield file.bad_bytes(row.line)
        elif any(cell.strip() for cell in row.value[width:]):
            yield Problem(
                row.where,
                f"{len(row.value)} cells under {width} column names; "
                f"put quotes around text that holds {header.delimiter!r}",
            )
        elif any(cell.strip() for cell in row.value) and not header.is_repeated_in(row.value):
            if len(row.value) < width:
                cause = f"only {len(row.value)} cells under {width} column names"
                yield Problem(row.where, cause, skipped=False)
            yield Row(row.line, dict(zip(header.names, row.value + [""] * width, strict=False)))
    yield from file.remarks()


def _cell_rows(file: TextFile, header: Header) -> Iterator[Row | Problem]:
    """After a stray quote, the lines that it swallowed are read again as rows of their own."""
    fresh = islice(file.lines(), header.line, None)
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(fresh, ""):
            taken.append(line)
            yield line

    number = header.line + 1
    while True:
        reader = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield _without_quoting(taken[0], number, header)
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            number += 1


def _without_quoting(line: str, number: int, header: Header) -> Row | Problem:
    """Many programs write cells as they are, so a text may just begin with a quotation."""
    cells = line.rstrip("\n").split(header.delimiter)
    if len(cells) == len(header.names) and (header.delimiter == "\t" or line.count('"') % 2 == 0):
        return Row(number, cells)
    return Problem(f"line {number}", 'a quoted cell is not closed; write a quote inside one as ""')


def _column_names(cells: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for position, name in enumerate(map(clean, cells), 1):
        seen[name if name and name not in seen else f"{name or 'column'} ({position})"] = None
    return list(seen)
