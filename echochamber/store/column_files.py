"""Arrays with a row per post, kept as memory-mapped files that all workers share."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from echochamber.atomic_writes import write_whole
from echochamber.errors import StorageError

Arrays = dict[str, np.ndarray]


class DamagedCacheError(StorageError):
    pass


@dataclass
class _Header:
    rows: int = 0
    checksums: dict[str, int] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)


class ColumnFiles:
    """Rows are appended or overwritten, never moved. Callers hold a lock on the folder.

    The header is replaced last and holds a sum of each column, so a write that was cut short
    is either invisible or detected.
    """

    def __init__(self, folder: Path, columns: Mapping[str, np.dtype]) -> None:
        self._folder = folder
        self._columns = columns
        try:
            self._header = _Header(**json.loads((folder / "header.json").read_bytes()))
        except FileNotFoundError:
            self._header = _Header()
        except (ValueError, TypeError) as error:
            raise DamagedCacheError("its header is unreadable") from error

    @property
    def notes(self) -> dict[str, Any]:
        """The caller's own facts about the rows, saved by `commit`."""
        return self._header.notes

    def arrays(self) -> Arrays:
        return {name: self._map(name, "r") for name in self._columns}

    def verify(self) -> None:
        for name, array in self.arrays().items():
            if _checksum(array) != self._header.checksums.get(name, 0):
                raise DamagedCacheError(f"its {name} do not add up")

    def append(self, values: Arrays) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for name, kind in self._columns.items():
            data = np.ascontiguousarray(values[name], kind.base)
            (self._folder / name).touch()
            with (self._folder / name).open("r+b") as file:
                file.seek(self._header.rows * kind.itemsize)
                file.write(data.tobytes())
            self._adjust_checksum(name, _checksum(data))
        self._header.rows += len(data)

    def overwrite(self, rows: np.ndarray, values: Arrays) -> None:
        if not len(rows):
            return
        for name, data in values.items():
            array = self._map(name, "r+")
            before = _checksum(array[rows])
            array[rows] = data
            self._adjust_checksum(name, _checksum(array[rows]) - before)

    def commit(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(self._folder / "header.json", json.dumps(asdict(self._header)).encode())

    def _map(self, name: str, mode: Any) -> np.ndarray:
        kind, rows, path = self._columns[name], self._header.rows, self._folder / name
        if not rows:
            return np.empty(0, kind)
        if not path.exists() or path.stat().st_size < rows * kind.itemsize:
            raise DamagedCacheError(f"its {name} are cut short")
        return np.asarray(np.memmap(path, kind.base, mode, shape=(rows, *kind.shape)))

    def _adjust_checksum(self, name: str, by: int) -> None:
        self._header.checksums[name] = (self._header.checksums.get(name, 0) + by) % 2**64


def _checksum(array: np.ndarray) -> int:
    """A plain sum of the bits, which can be kept up to date as rows change."""
    return int(array.view(f"u{array.itemsize}").sum(dtype=np.uint64))
