"""The records of a JSON or JSON Lines file, one at a time and with their line numbers."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from echochamber.sources.files.streams import Row, TextFile
from echochamber.sources.records import Problem
from echochamber.sources.values import LENIENT_JSON, has_surrogates, parse_json

ENVELOPES = ("items", "posts", "data")

_WHOLE_LINE = re.compile(r"^\{.*\},?[ \t]*\n", re.MULTILINE)
# An object with one of these is a record, even if it also has a list called `data`.
_OWN_KEYS = frozenset({"id", "text", "body", "selftext", "url", "link"})
_GAP = re.compile(r"[\s,]*")


def json_rows(file: TextFile, envelopes: tuple[str, ...] = ENVELOPES) -> Iterator[Row | Problem]:
    """`envelopes` are the keys under which an outer object may hold the list of records."""
    if _has_a_record_per_line(file):
        yield from _line_rows(file, envelopes)
    else:
        with file.open() as stream:
            yield from _Document(file, stream, envelopes).rows()
    yield from file.remarks()


def _has_a_record_per_line(file: TextFile) -> bool:
    if line := _WHOLE_LINE.search(file.head):
        return not file.head[: line.start()].rstrip().endswith("[")
    return bool(file.suffixes & {".jsonl", ".ndjson"}) and file.head.startswith('{"')


def _line_rows(file: TextFile, envelopes: tuple[str, ...]) -> Iterator[Row | Problem]:
    for number, padded in enumerate(file.lines(), 1):
        if line := padded.strip(" \t\n,\ufeff"):
            try:
                records = _records_in(parse_json(line), envelopes)
            except UnicodeError:
                yield file.bad_bytes(number)
            except (ValueError, RecursionError) as error:
                yield Problem(f"line {number}", _cause(error))
            else:
                yield from (Row(number, record) for record in records)


def _records_in(value: Any, envelopes: tuple[str, ...]) -> list[Any]:
    if isinstance(value, dict) and _OWN_KEYS.isdisjoint(value):
        for key in envelopes:
            if isinstance(inner := value.get(key), list) and (inner or "title" not in value):
                return inner
    return value if isinstance(value, list) else [value]


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply; list deep threads flat, with parent_id"
    if not isinstance(error, json.JSONDecodeError):
        return "a number is too long"
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return (
        f"not valid JSON ({error.msg.removesuffix(' at')} at {repr(found) if found else 'the end'})"
    )


class _Document:
    """Steps through the outer list or object, and leaves each record to the standard decoder."""

    def __init__(self, file: TextFile, stream: TextIO, envelopes: tuple[str, ...]) -> None:
        self._file = file
        self._stream = stream
        self._envelopes = envelopes
        self._text = ""
        self._at = 0
        self._line = 1

    def rows(self) -> Iterator[Row | Problem]:
        try:
            while opening := self._peek():
                if opening == "{":
                    yield from self._object()
                else:
                    yield from self._list() if opening == "[" else [self._row()]
        except (ValueError, RecursionError) as error:
            line = self._line + self._text.count("\n", self._at, getattr(error, "pos", self._at))
            yield Problem(f"line {line}", f"reading stopped here: {_cause(error)}")

    def _list(self) -> Iterator[Row | Problem]:
        self._expect("[")
        while self._peek() != "]":
            yield self._row()
        self._expect("]")

    def _object(self) -> Iterator[Row | Problem]:
        fields: dict[str, Any] = {}
        line, is_envelope = self._line, False
        self._expect("{")
        while self._peek() != "}":
            key, _ = self._value()
            self._expect(":")
            if self._peek() == "[" and key in self._envelopes and _OWN_KEYS.isdisjoint(fields):
                is_envelope |= "title" not in fields
                for row in self._list():
                    is_envelope = True
                    yield row
            else:
                fields[str(key)], source = self._value()
                if has_surrogates(source):
                    yield self._file.bad_bytes(self._line)
        self._expect("}")
        if not is_envelope:
            yield Row(line, fields)

    def _row(self) -> Row | Problem:
        line = self._line
        value, source = self._value()
        return self._file.bad_bytes(line) if has_surrogates(source) else Row(line, value)

    def _value(self) -> tuple[Any, str]:
        """The next value, and the text that it was read from."""
        while True:
            try:
                value, end = LENIENT_JSON.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not (self._may_be_unfinished(error) and self._read_more()):
                    raise
            else:
                # A number at the end of the buffer may go on in the next piece.
                if end < len(self._text) - 2 or not self._read_more():
                    return value, self._advance(end)

    def _may_be_unfinished(self, error: json.JSONDecodeError) -> bool:
        return error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16

    def _peek(self) -> str:
        while True:
            gap = _GAP.match(self._text, self._at)
            self._advance(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise json.JSONDecodeError(f"Expecting {character!r}", self._text, self._at)
        self._at += 1

    def _advance(self, end: int) -> str:
        passed, self._at = self._text[self._at : end], end
        self._line += passed.count("\n")
        return passed

    def _read_more(self) -> bool:
        unread = len(self._text) - self._at
        self._file.check_length(unread)
        if more := self._stream.read(max(unread, 1 << 18)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
