"""Records of training files, with errors that name the file and line.

The importer's readers skip a bad record and go on. Here it stops the training, because a model
and its figures should not quietly rest on part of the data.
"""

import io
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, TypeVar

from echochamber.errors import InputError
from echochamber.sources.files.json_rows import json_rows
from echochamber.sources.files.streams import DAMAGE, ENCODING, Row, TextFile
from echochamber.sources.files.table_rows import Header, find_header, split_line, table_rows
from echochamber.sources.records import Problem
from echochamber.sources.values import as_number

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", bool: "true or false", list: "a list", dict: "an object"}


@dataclass(frozen=True)
class Record:
    fields: dict[str, Any]
    place: str
    """Such as `posts.jsonl, line 3`."""

    @staticmethod
    def of(value: object, place: str) -> "Record":
        if not isinstance(value, dict):
            raise InputError(f"{place}: expected a JSON object.")
        return Record(value, place)

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """The field's value. Without a default, it must be there and not null."""
        value = self.fields.get(name)
        if value is None and default is not None:
            return default
        if not isinstance(value, kind):
            raise self._wrong_kind(name, _KINDS[kind])
        return value

    def number(self, name: str) -> float:
        value = self.fields.get(name)
        if isinstance(value, str) or (number := as_number(value)) is None:
            raise self._wrong_kind(name, "a number")
        return number

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """The field's value in lower case, which must be one of `choices`."""
        value = str(self.fields.get(name)).strip().lower()
        if value not in choices:
            raise self.fault(f"`{name}` must be one of {', '.join(choices)}")
        return value

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}.")

    def _wrong_kind(self, name: str, wanted: str) -> InputError:
        cause = "is missing" if self.fields.get(name) is None else f"must be {wanted}"
        return self.fault(f"`{name}` {cause}")


def read_records(path: Path, unnamed_columns: Sequence[str] = ()) -> Iterator[Record]:
    """A table that starts with a digit has no header, and takes `unnamed_columns`."""
    with file_errors(path), path.open("rb") as stream:
        file = TextFile(stream, path.name)
        headerless = unnamed_columns and file.head[:1].isdigit()
        records = records_in(file, header_for(file, unnamed_columns) if headerless else None)
        if (first := next(records, None)) is None:
            raise InputError(f"{path.name} holds no records.")
        yield first
        yield from records


def records_in(file: TextFile, header: Header | None = None) -> Iterator[Record]:
    """Without `header`, a table's first line names its columns."""
    if file.is_json:
        rows = json_rows(file, envelopes=())
    else:
        rows = table_rows(file, header or find_header(file, is_known=lambda _: False))
    for position, row in enumerate(rows, 1):
        if isinstance(row, Row):
            # A JSON array may be all on one line.
            within_line = f", record {position}" if position > row.line else ""
            yield Record.of(row.value, f"{file.name}, {row.where}{within_line}")
        elif row.where != ENCODING:
            # A file that breaks off spoils its last record first, and the break is the real cause.
            damage = (late for late in rows if isinstance(late, Problem) and late.where == DAMAGE)
            raise InputError(f"{file.name}, {next(damage, row)}.")


def header_for(file: TextFile, names: Sequence[str], optional: Sequence[str] = ()) -> Header:
    """For a table that has none. The `optional` columns count if its first row has them."""
    first_row = file.head.lstrip().partition("\n")[0]
    # A row of prose may well hold more commas than tabs.
    delimiter = "\t" if "\t" in first_row else max(",;", key=first_row.count)
    spare_cells = max(0, len(split_line(first_row, delimiter)) - len(names))
    return Header(0, delimiter, [*names, *optional[:spare_cells]], known=0)


def is_archive(path: Path) -> bool:
    with file_errors(path):
        return tarfile.is_tarfile(path)


def archive_members(
    path: Path, is_wanted: Callable[[str], bool]
) -> Iterator[tuple[PurePosixPath, BinaryIO]]:
    """The files of a tar archive whose last name is wanted, without unpacking it to disk."""
    with file_errors(path), tarfile.open(path) as archive:
        for member in archive:
            place = PurePosixPath(member.name)
            if member.isfile() and is_wanted(place.name) and (file := archive.extractfile(member)):
                yield place, io.BytesIO(file.read())


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Report a missing, truncated or corrupt file as the user's to fix."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError) as error:
        raise InputError(f"{path.name} cannot be read: {error}") from error
