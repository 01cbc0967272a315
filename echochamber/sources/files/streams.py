"""A file that may be compressed (gz, bz2, xz, zstd) or cut short, as a stream of text."""

import codecs
import io
import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any, BinaryIO, cast

from xopen import xopen

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.encodings import SAMPLE_BYTES, encoding_of
from echochamber.sources.records import Problem

LONGEST_RECORD = 64_000_000
"""In characters. It bounds memory, however far a compressed file expands."""

ENCODING = "encoding"
DAMAGE = "end of file"
"""With `ENCODING`, the `where` of the remarks on a file as a whole."""

TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jsonlist"}
_JSON_OPENING = re.compile(r'\s*(?:\{|\[\s*[{\["\]])')


BAD_BYTE = "\udcff"
"""Stands for bytes that do not fit the encoding. Unlike U+FFFD, no valid file can hold it."""

codecs.register_error("mark_bad_bytes", lambda error: (BAD_BYTE, cast(Any, error).end))


class EmptyFileError(InputError):
    pass


class Overlong(str):
    """Stands for a line past the limit. It opens or closes a table's quoted cell if that did."""


@dataclass
class Budget:
    """How many unpacked bytes may be read, from one file or from all those in a zip."""

    most_bytes: float = math.inf
    spent: int = 0

    @property
    def is_spent(self) -> bool:
        return self.spent > self.most_bytes

    def spend(self, count: int) -> None:
        self.spent += count
        if self.is_spent:
            raise TooLargeError(f"the file holds more than {self.most_bytes:,.0f} bytes")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    value: Any

    @property
    def where(self) -> str:
        return f"line {self.line}"


def repaired(text: str) -> str:
    return text.replace(BAD_BYTE, "\ufffd")


def is_too_long(characters: int) -> bool:
    return characters > LONGEST_RECORD


class TextFile:
    """`head` is the start of the text, from which readers tell its layout."""

    def __init__(self, file: BinaryIO, name: str, budget: Budget | None = None) -> None:
        self.name = name
        self.suffixes = {suffix.lower() for suffix in PurePath(name).suffixes}
        self._file = file
        self._start = file.tell()
        self._budget = budget or Budget()
        self._furthest = 0
        unpacked = _Unpacked(file, self._reach)
        pieces = iter(partial(io.BufferedReader(unpacked).read, SAMPLE_BYTES), b"")
        head = next(pieces, b"")
        if not head.strip():
            if unpacked.damage:
                raise InputError(f"{name} cannot be unpacked ({unpacked.damage})")
            raise EmptyFileError(f"{name} is empty")
        # JSON is Unicode by definition: a stray byte there spoils one record, not the encoding.
        json_encoding = json.detect_encoding(head)
        self.is_table = bool(self.suffixes & TABLE_SUFFIXES)
        self.is_json = not self.is_table and bool(
            self.suffixes & JSON_SUFFIXES
            or _JSON_OPENING.match(head.decode(json_encoding, "ignore"))
        )
        encoding = json_encoding if self.is_json else encoding_of(chain([head], pieces))
        if encoding is None:
            raise InputError(f"{name} is not text, a spreadsheet or a zip")
        self.encoding = encoding
        self.head = io.StringIO(head.decode(self.encoding, "replace"), newline=None).read()
        self._damage: Exception | None = None

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        """Bytes that do not fit the encoding come through as `BAD_BYTE`."""
        self._file.seek(self._start)
        unpacked = _Unpacked(self._file, self._reach)
        yield io.TextIOWrapper(
            io.BufferedReader(unpacked, 1 << 16), self.encoding, "mark_bad_bytes"
        )
        self._damage = unpacked.damage

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            while line := stream.readline(LONGEST_RECORD + 1):
                if is_too_long(len(line)):
                    quotes = line.count('"')
                    while line and not line.endswith("\n"):
                        line = stream.readline(1 << 20)
                        quotes += line.count('"')
                    line = Overlong('"' * (quotes % 2) + "\n")
                yield line

    def remarks(self) -> Iterator[Problem]:
        """What the user should know about the file as a whole, once it has been read."""
        if not self.encoding.lower().startswith("utf"):
            cause = f"read as {self.encoding}; if letters look wrong, save it as UTF-8"
            yield Problem(ENCODING, cause, skipped=False)
        if self._damage:
            yield Problem(DAMAGE, f"it is cut short or damaged ({self._damage})")

    def bad_bytes(self, line: int) -> Problem:
        cause = f"not valid {self.encoding}, so a letter reads as \ufffd; save the file as UTF-8"
        return Problem(f"line {line}", cause, skipped=False)

    def too_long(self, line: int) -> Problem:
        return Problem(f"line {line}", f"the record has over {LONGEST_RECORD:,} characters")

    def _reach(self, position: int) -> None:
        """Bytes that are read twice count once."""
        if position > self._furthest:
            self._budget.spend(position - self._furthest)
            self._furthest = position


class _Unpacked(io.RawIOBase):
    """Ends where the compressed data breaks off, so that everything before it is still read."""

    def __init__(self, file: BinaryIO, reach: Callable[[int], None]) -> None:
        self._reach = reach
        self._passed = 0
        self._stream: Any = xopen(file, "rb", threads=0)
        self._read = getattr(self._stream, "read1", self._stream.read)
        self.damage: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self.damage else self._read(min(len(buffer), io.DEFAULT_BUFFER_SIZE))
        except Exception as error:  # Each decompressor has exceptions of its own.
            self.damage, data = error, b""
        self._passed += len(data)
        self._reach(self._passed)
        buffer[: len(data)] = data
        return len(data)
