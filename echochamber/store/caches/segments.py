"""One file of an index: for some posts, a list of 32-bit numbers under each 64-bit key.

The file holds the directory's checksum, how many posts and keys there are, the directory (post
ids, sorted keys, and each list's start, length and checksum), and then the lists.
"""

import io
import struct
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from echochamber.store.caches.files import DamagedCacheError

_HEAD = struct.Struct("<III")
_PLACE = np.dtype([("start", "<u4"), ("length", "<u4"), ("checksum", "<u4")])
_NOTHING = np.empty(0, "<u4")


@dataclass(frozen=True)
class Lists:
    """End to end in `numbers`. `bounds` has each one's start, and then the last one's end."""

    keys: np.ndarray
    bounds: np.ndarray
    numbers: np.ndarray


def encode(name: str, post_ids: list[int], lists: Lists) -> bytes:
    numbers = lists.numbers.astype("<u4", copy=False).data
    places = np.empty(len(lists.keys), _PLACE)
    places["start"], places["length"] = lists.bounds[:-1], np.diff(lists.bounds)
    places["checksum"] = [zlib.crc32(numbers[a:b]) for a, b in pairwise(lists.bounds.tolist())]
    order = np.argsort(lists.keys)
    columns = np.array(post_ids, "<i8"), lists.keys[order].astype("<u8"), places[order]
    directory = b"".join(column.tobytes() for column in columns)
    head = _HEAD.pack(_checksum(name, directory), len(post_ids), len(order))
    return b"".join([head, directory, numbers])


class Segment:
    """Reads only the lists that are asked for, and checks each."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self._file, size = file, file.seek(0, io.SEEK_END)
        file.seek(0)
        checksum, posts, keys = _HEAD.unpack(file.read(_HEAD.size).ljust(_HEAD.size, b"\xff"))
        self._lists_at = _HEAD.size + 8 * posts + (8 + _PLACE.itemsize) * keys
        if self._lists_at > size:
            raise DamagedCacheError("it is cut short")
        directory = file.read(self._lists_at - _HEAD.size)
        if _checksum(name, directory) != checksum:
            raise DamagedCacheError("its directory is damaged")
        self.post_ids = np.frombuffer(directory, "<i8", posts)
        self._keys = np.frombuffer(directory, "<u8", keys, 8 * posts)
        self._places = np.frombuffer(directory, _PLACE, keys, 8 * (posts + keys))
        self._read: dict[int, np.ndarray] = {}

    def holds(self, keys: np.ndarray) -> np.ndarray:
        return self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys

    def __getitem__(self, key: int) -> np.ndarray:
        if key not in self._read:
            self._read[key] = self._list(key)
        return self._read[key]

    def _list(self, key: int) -> np.ndarray:
        index = self._keys.searchsorted(np.uint64(key))
        if index == len(self._keys) or self._keys.item(index) != key:
            return _NOTHING
        start, length, checksum = self._places.item(index)
        self._file.seek(self._lists_at + 4 * start)
        data = self._file.read(4 * length)
        if zlib.crc32(data) != checksum:
            raise DamagedCacheError("one of its lists is damaged")
        return np.frombuffer(data, "<u4")


def _checksum(name: str, directory: bytes) -> int:
    """With the name, so that one whole file cannot pass for another."""
    return zlib.crc32(directory, zlib.crc32(name.encode()))
