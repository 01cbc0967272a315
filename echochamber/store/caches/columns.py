"""Arrays with a row per post, held in memory, and saved as one file for the next process.

The file is a line of JSON, each column's bytes, and a checksum of all that.
"""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from echochamber.store.caches import files
from echochamber.store.caches.files import DamagedCacheError

Arrays = dict[str, np.ndarray]


class Columns:
    """Rows are appended or overwritten in place. Arrays that were handed out keep their order."""

    def __init__(self, kinds: Mapping[str, np.dtype], notes: dict[str, Any]) -> None:
        self.notes = notes
        """The caller's own facts about the rows, which are saved with them."""
        self.rows = 0
        self.unsaved_rows = 0
        self._kinds = kinds
        self._room = {name: np.empty(0, kind) for name, kind in kinds.items()}

    @classmethod
    def load(cls, path: Path, kinds: Mapping[str, np.dtype]) -> Self:
        with path.open("rb") as file:
            header = file.readline()
            try:
                rows, notes = json.loads(header)
                size = len(header) + rows * sum(kind.itemsize for kind in kinds.values()) + 4
            except (ValueError, TypeError) as error:
                raise DamagedCacheError("its header is unreadable") from error
            if size != path.stat().st_size:
                raise DamagedCacheError("it has the wrong length")
            columns = cls(kinds, notes)
            columns.make_room(rows)
            columns.rows = rows
            for column in columns._bytes():
                file.readinto(column)
            if file.read() != _checksum([header, *columns._bytes()]):
                raise DamagedCacheError("its checksum is wrong")
        return columns

    def save(self, path: Path) -> None:
        header = json.dumps([self.rows, self.notes]).encode() + b"\n"
        parts: list[bytes | memoryview] = [header, *self._bytes()]
        files.save(path, [*parts, _checksum(parts)])
        self.unsaved_rows = 0

    def arrays(self) -> Arrays:
        """Read-only views."""
        views = {name: room[: self.rows] for name, room in self._room.items()}
        for view in views.values():
            view.flags.writeable = False
        return views

    def make_room(self, more: int) -> None:
        """With some to spare, which takes no memory until it is written to."""
        for name, room in self._room.items():
            if len(room) < self.rows + more:
                self._room[name] = np.empty((self.rows + more) * 5 // 4, self._kinds[name])
                self._room[name][: self.rows] = room[: self.rows]

    def append(self, values: Arrays) -> None:
        [more] = {len(column) for column in values.values()}
        self.make_room(more)
        self.overwrite(np.arange(self.rows, self.rows + more), values)
        self.rows += more

    def overwrite(self, rows: np.ndarray, values: Arrays) -> None:
        for name, column in values.items():
            self._room[name][rows] = column
        self.unsaved_rows += len(rows)

    def sort_by(self, name: str) -> None:
        order = np.argsort(self._room[name][: self.rows])
        self._room = {name: room[order] for name, room in self._room.items()}
        self.unsaved_rows = self.rows

    def _bytes(self) -> list[memoryview]:
        return [room[: self.rows].reshape(-1).view(np.uint8).data for room in self._room.values()]


def _checksum(parts: Iterable[bytes | memoryview]) -> bytes:
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum.to_bytes(4, "little")
