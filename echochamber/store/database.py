"""Connections and transactions, for SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import orjson
import sqlalchemy as sa

from echochamber.errors import InputError, StorageError

T = TypeVar("T")

_BUSY_SECONDS = 30
_SCRUB_ATTEMPTS = 20_000
# The first with RETURNING.
_OLDEST_SQLITE = (3, 35)


class Database:
    def __init__(self, url: str | sa.URL) -> None:
        self.engine = _create_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # Threads that queue here are served in turn. In SQLite's busy handler they would sleep.
        self._one_writer: AbstractContextManager = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )

    @contextmanager
    def outside_transaction(self) -> Iterator[sa.Connection]:
        with _explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """One consistent view of the data."""
        with self.outside_transaction() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with _explained(), self._one_writer, self.engine.begin() as connection:
            if self.is_sqlite:
                # A read lock that is upgraded later fails at once, whatever the busy timeout.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def scrub(self) -> None:
        """Leave no copy of deleted rows in SQLite's log. It zeroes them in the file by itself.

        A long read, such as a fit, keeps the log in use. Then this goes on trying in a thread.
        """
        if self.is_sqlite and not self._empty_log(attempts=10):
            threading.Thread(target=self._empty_log, args=[_SCRUB_ATTEMPTS], daemon=True).start()

    def _empty_log(self, attempts: int) -> bool:
        # Writers are shut out while a checkpoint waits, so each attempt waits only a moment.
        with (
            _explained(),
            closing(sqlite3.connect(str(self.engine.url.database), 0.05)) as connection,
        ):
            for _ in range(attempts):
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return True
                time.sleep(0.1)
        return False

    def close(self) -> None:
        self.engine.dispose()


def upsert(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    keep_existing: bool = False,
) -> None:
    """Insert rows, replacing those with the same primary key unless told to keep them."""
    if rows:
        replacing = None if keep_existing else tuple(rows[0])
        connection.execute(_upsert(table, replacing, connection.dialect.name == "sqlite"), rows)


@lru_cache(maxsize=256)
def _upsert(table: sa.Table, replacing: tuple[str, ...] | None, is_sqlite: bool) -> sa.Executable:
    if is_sqlite:
        from sqlalchemy.dialects.sqlite import insert
    else:
        from sqlalchemy.dialects.postgresql import insert  # type: ignore[assignment]
    statement = insert(table)
    if replacing is None:
        return statement.on_conflict_do_nothing()
    key = table.primary_key.columns.keys()
    replaced = {name: statement.excluded[name] for name in replacing if name not in key}
    return statement.on_conflict_do_update(index_elements=key, set_=replaced)


def in_parts(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def where_in(
    connection: sa.Connection,
    statement: sa.Select | sa.Update | sa.Delete,
    column: sa.Column,
    values: Iterable[Any],
) -> sa.CursorResult:
    """Run it with `column IN values` as one parameter: no limit on them, and nothing to compile."""
    is_sqlite, listed = connection.dialect.name == "sqlite", list(values)
    parameter = orjson.dumps(listed).decode() if is_sqlite else listed
    return connection.execute(_among(statement, column, is_sqlite), {"among": parameter})


def rows_where_in(
    connection: sa.Connection, query: sa.Select, column: sa.Column, values: Sequence[Any]
) -> list[sa.Row]:
    return list(where_in(connection, query, column, values).all()) if values else []


@lru_cache(maxsize=256)
def _among(
    statement: sa.Select | sa.Update | sa.Delete, column: sa.Column, is_sqlite: bool
) -> sa.Executable:
    if is_sqlite:
        listed = sa.select(sa.func.json_each(sa.bindparam("among")).table_valued("value"))
        return statement.where(column.in_(listed))
    return statement.where(column == sa.any_(sa.bindparam("among", type_=sa.ARRAY(column.type))))


def _create_engine(url: str | sa.URL) -> sa.Engine:
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError) as error:
        raise InputError("The setting DATABASE_URL is not a database address.") from error
    if address.drivername in ("postgres", "postgresql"):
        address = address.set(drivername="postgresql+psycopg")
    backend = address.get_backend_name()
    if backend not in ("sqlite", "postgresql") or address.database in (None, "", ":memory:"):
        raise InputError("DATABASE_URL must name a SQLite file or a PostgreSQL database.")
    try:
        engine = sa.create_engine(
            address,
            hide_parameters=True,
            pool_size=10,
            max_overflow=-1 if backend == "sqlite" else 20,
            pool_pre_ping=backend != "sqlite",
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
            connect_args={"timeout": _BUSY_SECONDS} if backend == "sqlite" else {},
        )
    except ImportError as error:
        raise StorageError("PostgreSQL needs the `postgres` extra installed.") from error
    if backend == "sqlite":
        _require_recent_sqlite()
        _create_sqlite_file(Path(str(address.database)))
        sa.event.listen(engine, "connect", _configure_sqlite)
    return engine


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise StorageError(
            f"Echochamber needs SQLite {needed} or newer, and this Python has "
            f"{sqlite3.sqlite_version}. Use a Python with a newer SQLite."
        )


def _create_sqlite_file(path: Path) -> None:
    """Switching to WAL ignores the busy timeout, so first starts take turns at it."""
    from filelock import FileLock

    with _explained(), FileLock(f"{path}.lock"):
        path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection:
            connection.execute("PRAGMA page_size = 16384")
            connection.execute("PRAGMA journal_mode = WAL")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    # Fewer, larger checkpoints copy each busy index page once, and not once a batch.
    connection.execute("PRAGMA wal_autocheckpoint = 4000")
    connection.execute("PRAGMA journal_size_limit = 67108864")


@contextmanager
def _explained() -> Iterator[None]:
    """Faults of the disk or the database server, as opposed to faults in our queries."""
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        if type(cause) is not sqlite3.DatabaseError and not isinstance(
            error, sa.exc.OperationalError | sqlite3.OperationalError
        ):
            raise
        reason = str(cause).partition("\n")[0]
        if "disk I/O" in reason:
            reason += " (is the disk full?)"
        raise StorageError(f"The database cannot be used: {reason}.") from error
