"""The server's keys, and backups."""

import hmac
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from echochamber.errors import InputError
from echochamber.services.files import replacing
from echochamber.services.library import Library
from echochamber.store import backup, state
from echochamber.store.database import Database
from echochamber.store.schema import migrate

_SIGN_IN_CODE = "sign_in_code"


def secret_key(library: Library) -> str:
    return _secret(library, "secret_key")


def admin_token(library: Library) -> str:
    return library.settings.admin_token or _secret(library, "admin_token")


def sign_in_code(library: Library) -> str:
    """For a link that works once, so that what browsers and logs keep of it is worthless."""
    return _secret(library, _SIGN_IN_CODE)


def redeem_sign_in_code(library: Library, code: str) -> bool:
    with library.database.write() as connection:
        expected = state.value(connection, _SIGN_IN_CODE)
        return same_secret(code, expected) and state.take_value(connection, _SIGN_IN_CODE) == code


def same_secret(given: str, expected: str | None) -> bool:
    return expected is not None and hmac.compare_digest(given.encode(), expected.encode())


def back_up(library: Library, path: Path) -> None:
    """A SQLite file with everything as it stood at one moment, whatever the database is."""
    live = library.database.engine.url.database
    if library.database.is_sqlite and path.resolve() == Path(str(live)).resolve():
        raise InputError(f"{path} is the database itself. Name another file.")
    with replacing(path) as draft:
        draft.touch(0o600)
        if library.database.is_sqlite:
            backup.copy_sqlite(library.database, draft)
        else:
            with closing(_open(draft)) as target:
                _copy(library.database, target)
            Path(f"{draft}.lock").unlink(missing_ok=True)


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


def _secret(library: Library, name: str) -> str:
    with library.database.read() as connection:
        if value := state.value(connection, name):
            return value
    with library.database.write() as connection:
        return state.ensure_secret(connection, name)
