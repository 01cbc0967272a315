"""Posts that a session has taken off its unread list without opening them.

One click can clear a whole library, so a clearing is one row with a bit for each post id.
Writers hold `sessions.for_update`.
"""

import zlib

import numpy as np
import sqlalchemy as sa

from echochamber.store.database import upsert
from echochamber.store.tables import clearings

UNDOABLE = 30
"""How many of the latest clearings stay apart. Earlier ones are merged into one row."""
_MERGED = 0


def post_ids(connection: sa.Connection, session_id: int) -> np.ndarray:
    every = 0
    for bits in _by_number(connection, session_id).values():
        every |= bits
    return _ids_of(every)


def add(connection: sa.Connection, session_id: int, ids: np.ndarray) -> int:
    """Returns the clearing's number."""
    stored = _by_number(connection, session_id)
    number = max(stored, default=_MERGED) + 1
    written = {number: _bits_of(ids)}
    if (oldest := number - UNDOABLE) > _MERGED:
        written[_MERGED] = stored.get(_MERGED, 0) | stored[oldest]
        connection.execute(sa.delete(clearings).filter_by(session_id=session_id, number=oldest))
    _write(connection, session_id, written)
    return number


def undo(connection: sa.Connection, session_id: int, number: int) -> int | None:
    """How many posts it held, or None if it cannot be undone.

    Its row stays, so that an old Undo button never finds another clearing under its number.
    """
    bits = _by_number(connection, session_id).get(number)
    if bits is None or number == _MERGED:
        return None
    _write(connection, session_id, {number: 0})
    return bits.bit_count()


def remove(connection: sa.Connection, session_id: int, ids: np.ndarray) -> None:
    removed, stored = _bits_of(ids), _by_number(connection, session_id)
    left = {number: bits & ~removed for number, bits in stored.items() if bits & removed}
    _write(connection, session_id, left)


def _by_number(connection: sa.Connection, session_id: int) -> dict[int, int]:
    rows = connection.execute(sa.select(clearings).filter_by(session_id=session_id))
    return {row.number: int.from_bytes(zlib.decompress(row.posts), "little") for row in rows}


def _write(connection: sa.Connection, session_id: int, by_number: dict[int, int]) -> None:
    rows = [
        {"session_id": session_id, "number": number, "posts": zlib.compress(_bytes_of(bits))}
        for number, bits in by_number.items()
    ]
    upsert(connection, clearings, rows)


def _bits_of(ids: np.ndarray) -> int:
    mask = np.zeros(ids.max(initial=0) + 1, bool)
    mask[ids] = True
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def _ids_of(bits: int) -> np.ndarray:
    packed = np.frombuffer(_bytes_of(bits), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))


def _bytes_of(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")
