"""A file that may be compressed (gz, bz2, xz, zstd) or cut short, as a stream of text."""

import io
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any, BinaryIO

from xopen import xopen

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.encodings import SAMPLE_BYTES, encoding_of
from echochamber.sources.records import Problem

LONGEST_RECORD = 64_000_000
"""In characters. It bounds memory, however far a compressed file expands."""

ENCODING = "encoding"
DAMAGE = "end of file"
"""With `ENCODING`, the `where` of the remarks on a file as a whole."""

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".jsonlist"}
_JSON_OPENING = re.compile(r'\s*(?:\{|\[\s*[{\["\]])')


class EmptyFileError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    value: Any

    @property
    def where(self) -> str:
        return f"line {self.line}"


class TextFile:
    """`head` is the start of the text, from which readers tell its layout."""

    def __init__(self, file: BinaryIO, name: str, most_bytes: float = math.inf) -> None:
        self.name = name
        self.suffixes = {suffix.lower() for suffix in PurePath(name).suffixes}
        self._file = file
        self._start = file.tell()
        self._most_bytes = most_bytes
        unpacked = _Unpacked(file, most_bytes)
        pieces = iter(partial(io.BufferedReader(unpacked).read, SAMPLE_BYTES), b"")
        head = next(pieces, b"")
        if not head.strip():
            if unpacked.damage:
                raise InputError(f"{name} cannot be unpacked ({unpacked.damage})")
            raise EmptyFileError(f"{name} is empty")
        # JSON is Unicode by definition: a stray byte there spoils one record, not the encoding.
        json_encoding = json.detect_encoding(head)
        self.is_table = bool(self.suffixes & _TABLE_SUFFIXES)
        self.is_json = not self.is_table and bool(
            self.suffixes & _JSON_SUFFIXES
            or _JSON_OPENING.match(head.decode(json_encoding, "ignore"))
        )
        encoding = json_encoding if self.is_json else encoding_of(chain([head], pieces))
        if encoding is None:
            raise InputError(f"{name} is not a text file; from a spreadsheet, save it as CSV UTF-8")
        self.encoding = encoding
        self.head = io.StringIO(head.decode(self.encoding, "replace"), newline=None).read()
        self._damage: Exception | None = None

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        """Bytes that do not fit the encoding come through as lone surrogates."""
        self._file.seek(self._start)
        unpacked = _Unpacked(self._file, self._most_bytes)
        errors = "replace" if self.encoding.lower().startswith("utf-16") else "surrogateescape"
        yield io.TextIOWrapper(io.BufferedReader(unpacked, 1 << 16), self.encoding, errors)
        self._damage = unpacked.damage

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            while line := stream.readline(LONGEST_RECORD + 1):
                self.check_length(len(line))
                yield line

    def check_length(self, characters: int) -> None:
        if characters > LONGEST_RECORD:
            raise TooLargeError(f"{self.name} has a record of over {LONGEST_RECORD:,} characters")

    def remarks(self) -> Iterator[Problem]:
        """What the user should know about the file as a whole, once it has been read."""
        if not self.encoding.lower().startswith("utf"):
            cause = f"read as {self.encoding}; if letters look wrong, save it as UTF-8"
            yield Problem(ENCODING, cause, skipped=False)
        if self._damage:
            yield Problem(DAMAGE, f"it is cut short or damaged ({self._damage})")

    def bad_bytes(self, line: int) -> Problem:
        return Problem(f"line {line}", f"not valid {self.encoding}; save the file as UTF-8")


class _Unpacked(io.RawIOBase):
    """Ends where the compressed data breaks off, so that everything before it is still read."""

    def __init__(self, file: BinaryIO, most_bytes: float) -> None:
        self._most_bytes = most_bytes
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
        if self._passed > self._most_bytes:
            raise TooLargeError(f"the file holds more than {self._most_bytes:,.0f} bytes")
        buffer[: len(data)] = data
        return len(data)
