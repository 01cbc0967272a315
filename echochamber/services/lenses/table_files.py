"""Writing a table as CSV, TSV or JSON Lines."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from echochamber.atomic_writes import replacing
from echochamber.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_table(path: Path, names: list[str], rows: Iterable[Sequence[Any]]) -> int:
    """Returns the number of rows."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise InputError(f"{path.name} must end in {', '.join(_WRITERS)}, which sets the format.")
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        return write(names, rows, file)


def _write_json_lines(names: list[str], rows: Iterable[Sequence[Any]], file: BinaryIO) -> int:
    count = 0
    for row in rows:
        file.write(
            orjson.dumps(dict(zip(names, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE)
        )
        count += 1
    return count


def write_csv(
    names: list[str], rows: Iterable[Sequence[Any]], file: BinaryIO, delimiter: str = ","
) -> int:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(map(_cell, names))
    count = 0
    for row in rows:
        writer.writerow([value if type(value) is float else _cell(value) for value in row])
        count += 1
    text.detach()
    return count


def _cell(value: Any) -> Any:
    """A spreadsheet must not take anyone's text for a formula."""
    if isinstance(value, dict | list):
        return orjson.dumps(value).decode()
    if isinstance(value, str) and (value[:1] + value.lstrip()[:1]).strip(" ").startswith(
        _FORMULA_STARTS
    ):
        is_number = value.lstrip("-").replace(".", "", 1).isdecimal() and not value.startswith("--")
        return value if is_number else f"'{value}"
    return value


_WRITERS: dict[str, Callable[..., int]] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, delimiter="\t"),
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
}
