"""Bringing a database up to this release's schema."""

import sqlalchemy as sa

from echochamber.errors import StorageError
from echochamber.paths import ROOT
from echochamber.store import outlets
from echochamber.store.database import Database

MIGRATIONS = ROOT / "migrations"
_MIGRATION_LOCK = 0xEC40


def migrate(database: Database) -> None:
    """All or nothing, and safe to run from several processes at once."""
    revisions = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    with database.read() as connection:
        current = _revision(connection)
    if current == revisions[-1]:
        return
    if current is not None and current not in revisions:
        raise StorageError("This database was written by a newer Echochamber. Upgrade to open it.")

    # Alembic takes longer to import than most commands take to run.
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")
        outlets.name_afresh(connection)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
