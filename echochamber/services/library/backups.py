"""Backing a library up, and restoring it."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from echochamber.atomic_writes import replacing
from echochamber.errors import InputError
from echochamber.services.library import Library
from echochamber.store import backup
from echochamber.store.database import Database
from echochamber.store.schema import migrate


def back_up(library: Library, path: Path) -> None:
    """A SQLite file with everything as it stood at one moment, whatever the database is."""
    live = library.database.engine.url.database
    if library.database.is_sqlite and path.resolve() == Path(str(live)).resolve():
        raise InputError(f"{path} is the database itself. Name another file.")
    with replacing(path) as unfinished:
        unfinished.touch(0o600)
        if library.database.is_sqlite:
            backup.copy_sqlite(library.database, unfinished)
        else:
            with closing(_open(unfinished)) as target:
                _copy(library.database, target)
            Path(f"{unfinished}.lock").unlink(missing_ok=True)


def restore(library: Library, path: Path) -> None:
    """Only into a library that holds nothing, so that no data is ever overwritten."""
    with path.open("rb") as file:
        if file.read(6) != b"SQLite":
            raise InputError(f"{path} is not a backup.")
    with library.database.read() as connection:
        if not backup.is_unused(connection):
            raise InputError("This library is in use. Restore into a new DATA_DIR or database.")
    with TemporaryDirectory(dir=library.settings.data_dir) as folder:
        # An older backup has to be migrated, and the user's file must stay as it is.
        copy = Path(shutil.copyfile(path, Path(folder) / "backup.db"))
        with closing(_open(copy)) as source:
            _copy(source, library.database)


def _open(path: Path) -> Database:
    database = Database(sa.URL.create("sqlite", database=str(path)))
    migrate(database)
    return database


def _copy(source: Database, target: Database) -> None:
    with source.read() as reading, target.write() as writing:
        backup.copy_tables(reading, writing)
