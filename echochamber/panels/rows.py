"""Training records from JSON files, with errors that say where the fault is."""

import json
import lzma
import sys
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from echochamber.errors import InputError

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", bool: "true or false", list: "a list", dict: "an object"}


@dataclass(frozen=True)
class Row:
    fields: dict[str, Any]
    place: str
    """Such as `posts.jsonl, line 3`."""

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """The field's value. Without a default, it must be there and not null."""
        value = self.fields.get(name)
        if value is None and default is not None:
            return default
        if not isinstance(value, kind):
            raise self.fault(f"`{name}` " + _complaint(value, _KINDS[kind]))
        return value

    def number(self, name: str) -> float:
        value: Any = self.fields.get(name)
        if not is_number(value):
            raise self.fault(f"`{name}` " + _complaint(value, "a number"))
        return float(value)

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}.")


def is_number(value: Any) -> bool:
    """True for an int or float that is finite as a float, and not a boolean."""
    numeric = isinstance(value, int | float) and not isinstance(value, bool)
    return numeric and abs(value) <= sys.float_info.max


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a missing, truncated or corrupt file as the user's to fix."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError) as error:
        raise InputError(f"{path.name} cannot be read: {error}") from error


def json_rows(lines: Iterable[bytes], name: str) -> Iterator[Row]:
    """The objects of a JSON Lines file, or of a file that holds one array."""
    lines = iter(lines)
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(b"["):
            records = _parse(b"".join(chain([line], lines)), name, number)
            for position, record in enumerate(records, 1):
                yield as_row(record, f"{name}, record {position}")
        elif line.strip():
            yield as_row(_parse(line.rstrip(), name, number), f"{name}, line {number}")


def as_row(record: object, place: str) -> Row:
    if not isinstance(record, dict):
        raise InputError(f"{place}: expected a JSON object.")
    return Row(record, place)


def _parse(data: bytes, name: str, first_line: int) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig", errors="replace"))
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{name}, line {line}: not JSON ({error.msg}).") from error


def _complaint(value: object, wanted: str) -> str:
    return "is missing" if value is None else f"must be {wanted}"
