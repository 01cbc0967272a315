"""Backing a library up, and restoring it. A refusal changes nothing, and creates nothing."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from echochamber.config import Settings
from echochamber.errors import InputError
from echochamber.services.library import Library, database_url
from echochamber.store.backups import copying, files
from echochamber.store.database import Database
from echochamber.store.schema import migrate


def back_up(settings: Settings, path: Path) -> None:
    """A SQLite file with everything as it stood at one moment, whatever the database is."""
    _check_replaceable(path)
    with _existing_database(settings) as database:
        files.write(path, partial(copying.copy_into, database))


def restore(settings: Settings, path: Path) -> None:
    """Only into a library that holds nothing, so that no data is ever overwritten."""
    with files.checked(path) as file, copying.up_to_date(file) as source:
        if not copying.has_content(source):
            raise InputError(f"{path} is a backup of an empty library, so nothing was restored.")
        with (
            closing(Library(settings)) as library,
            source.read() as reading,
            library.database.write() as writing,
        ):
            if not copying.is_unused(writing):
                raise InputError("This library is in use. Restore into a new DATA_DIR or database.")
            try:
                copying.copy_tables(reading, writing)
            except (ValueError, sa.exc.IntegrityError) as error:
                raise files.damaged(path) from error


def _check_replaceable(path: Path) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    if any(Path(f"{path.resolve()}{ending}").exists() for ending in (".lock", "-wal")):
        raise InputError(f"{path} is a library's own database. Name another file.")
    if not files.is_backup(path):
        raise InputError(f"{path} exists and is not a backup. Name another file, or delete it.")


@contextmanager
def _existing_database(settings: Settings) -> Iterator[Database]:
    url, setting = database_url(settings), "DATABASE_URL" if settings.database_url else "DATA_DIR"
    place = "that database" if settings.database_url else settings.data_dir
    refusal = InputError(f"There is nothing to back up in {place}. Check the setting {setting}.")
    if copying.is_missing_file(url):
        raise refusal
    with closing(Database(url)) as database:
        if not copying.has_content(database):
            raise refusal
        # SQLite is copied as it is, so a backup made just before an upgrade suits the old release.
        if not database.is_sqlite:
            migrate(database)
        yield database
