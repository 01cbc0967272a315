import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from echochamber.config import load_settings
from echochamber.errors import InputError, StorageError
from echochamber.services.library import Library
from echochamber.store.tables import metadata


def test_the_migrations_build_the_declared_tables(library):
    with library.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_refused(library):
    with library.database.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Echochamber"):
        Library(load_settings())


def test_a_file_that_is_no_database_is_refused_and_left_alone(environment, tmp_path):
    file = tmp_path / "notes.db"
    file.write_text("my notes " * 100)
    environment(DATABASE_URL=f"sqlite:///{file}")
    with pytest.raises(StorageError, match="not a database"):
        Library(load_settings())
    assert file.read_text() == "my notes " * 100


@pytest.mark.parametrize("url", ["nonsense", "mysql://user:hunter2@host/db", "sqlite://"])
def test_an_unusable_address_is_refused_without_its_password(environment, url):
    environment(DATABASE_URL=url)
    with pytest.raises(InputError, match="DATABASE_URL") as caught:
        Library(load_settings())
    assert "hunter2" not in str(caught.value)
