"""A backup as a file: writing one that leaves no copies about, and checking one before it is used.

It is a SQLite file with two checksums, in the header fields that SQLite leaves to applications.
The one over the rest of the header stops matching once SQLite has changed the file, and only
then, or in a backup from release 0.1.0, is the one over the contents ignored.
"""

import os
import shutil
import sqlite3
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from echochamber.atomic_writes import replacing, unfinished_file
from echochamber.errors import InputError

_MAGIC = b"SQLite format 3\0"
_HEADER_SIZE = 100
_JOURNAL_KIND, _CONTENTS_SUM, _HEADER_SUM = slice(18, 20), slice(60, 64), slice(68, 72)
_OUR_TABLES = {"alembic_version", "posts", "post_words", "lenses", "visits"}
_OWNER_ONLY = 0o600


def write(path: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """`fill` is given an empty database."""
    with replacing(path, _OWNER_ONLY) as unfinished:
        folder = path.parent if unfinished != path else Path(tempfile.gettempdir())
        with unfinished_file(folder, _OWNER_ONLY) as scratch, scratch.open("rb") as filled:
            with closing(_connect(scratch, "nolock=1")) as connection:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("PRAGMA synchronous = OFF")
                # SQLite opens only files with names, so this one loses its name while still empty.
                # Windows forbids that, and Apple's SQLite stops using such a file.
                if sys.platform == "linux":
                    scratch.unlink()
                fill(connection)
            with unfinished.open("wb") as file:
                file.write(_sealed_header(filled))
                filled.seek(_HEADER_SIZE)
                shutil.copyfileobj(filled, file)
                if unfinished != path:
                    file.flush()
                    os.fsync(file.fileno())


def is_backup(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(_read_only(path)) as connection:
        return _has_our_tables(connection)
    return False


@contextmanager
def checked(path: Path) -> Iterator[sqlite3.Connection]:
    """Read-only, and only if the file is a whole backup."""
    with path.open("rb") as file:
        header = file.read(_HEADER_SIZE)
        if not header.startswith(_MAGIC):
            raise InputError(f"{path} is not an Echochamber backup.")
        is_sealed = header[_HEADER_SUM] == _header_sum(header)
        if is_sealed and header[_CONTENTS_SUM] != _contents_sum(file):
            raise damaged(path)
    with closing(_read_only(path)) as connection:
        try:
            if not _has_our_tables(connection):
                raise InputError(f"{path} is not an Echochamber backup.")
            if not is_sealed and not _is_sound(connection, path):
                raise damaged(path)
        except sqlite3.DatabaseError as error:
            raise damaged(path) from error
        yield connection


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or cut short, so nothing was restored.")


def _read_only(path: Path) -> sqlite3.Connection:
    # `immutable` leaves no files beside it, but would miss what a copied library has in its log.
    return _connect(path, "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1")


def _connect(path: Path, how: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?{how}", uri=True, isolation_level=None)


def _has_our_tables(connection: sqlite3.Connection) -> bool:
    return {name for [name] in connection.execute("SELECT name FROM sqlite_master")} >= _OUR_TABLES


def _is_sound(connection: sqlite3.Connection, path: Path) -> bool:
    [page_size] = connection.execute("PRAGMA page_size").fetchone()
    [verdict] = connection.execute("PRAGMA integrity_check(1)").fetchone()
    return verdict == "ok" and path.stat().st_size % page_size == 0


def _sealed_header(file: BinaryIO) -> bytes:
    header = bytearray(file.read(_HEADER_SIZE))
    # Not WAL, as the library is: whoever opened the backup would leave two more files beside it.
    header[_JOURNAL_KIND] = b"\1\1"
    header[_CONTENTS_SUM], header[_HEADER_SUM] = _contents_sum(file), _header_sum(bytes(header))
    return bytes(header)


def _header_sum(header: bytes) -> bytes:
    return zlib.crc32(header[: _CONTENTS_SUM.start]).to_bytes(4)


def _contents_sum(file: BinaryIO) -> bytes:
    checksum = 0
    while data := file.read(2**20):
        checksum = zlib.crc32(data, checksum)
    return checksum.to_bytes(4)
