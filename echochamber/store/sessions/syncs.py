"""What an app's sync needs: when posts arrived, and which the app has been sent."""

import zlib
from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from echochamber.store.tables import devices, posts


def arrived(connection: sa.Connection, since: float | None, until: float | None) -> Sequence[int]:
    query = sa.select(posts.c.id)
    if since is not None:
        query = query.where(posts.c.added_at >= since)
    if until is not None:
        query = query.where(posts.c.added_at < until)
    return connection.scalars(query).all()


def sent(connection: sa.Connection, device_id: int) -> np.ndarray:
    return _ids_of(connection.scalar(sa.select(devices.c.sent).filter_by(id=device_id)))


def add_sent(connection: sa.Connection, device_id: int, post_ids: np.ndarray) -> None:
    query = sa.select(devices.c.sent).filter_by(id=device_id).with_for_update()
    every = np.append(_ids_of(connection.scalar(query)), post_ids)
    bits = zlib.compress(np.packbits(np.bincount(every) > 0).tobytes())
    connection.execute(sa.update(devices).filter_by(id=device_id).values(sent=bits))


def _ids_of(bits: bytes | None) -> np.ndarray:
    packed = np.frombuffer(zlib.decompress(bits) if bits else b"", np.uint8)
    return np.flatnonzero(np.unpackbits(packed))
