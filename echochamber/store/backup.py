"""Copying every table from one database to another, whichever kind each is."""

from pathlib import Path

import sqlalchemy as sa

from echochamber.store.database import Database
from echochamber.store.tables import metadata

_ROWS_AT_A_TIME = 500


def copy_sqlite(database: Database, target: Path) -> None:
    with database.outside_transaction() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(target),))


def is_unused(connection: sa.Connection) -> bool:
    """Generated keys do not count, since a first start makes them."""
    tables = (metadata.tables[name] for name in ("posts", "sessions", "sources", "lenses", "blobs"))
    return not any(connection.scalar(sa.select(sa.exists().select_from(table))) for table in tables)


def copy_tables(source: sa.Connection, target: sa.Connection) -> None:
    for table in reversed(metadata.sorted_tables):
        target.execute(sa.delete(table))
    for table in metadata.sorted_tables:
        rows = source.execute(sa.select(table).execution_options(yield_per=_ROWS_AT_A_TIME))
        for part in rows.mappings().partitions():
            target.execute(sa.insert(table), [dict(row) for row in part])
        if target.dialect.name != "sqlite" and (key := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, key.name)
            target.execute(sa.select(sa.func.setval(sequence, sa.func.max(key))))
