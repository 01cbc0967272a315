"""Weights that the user has trained, which take the place of the shipped ones."""

import sqlalchemy as sa

from echochamber.panels.bundle import Bundle, shipped
from echochamber.store import state
from echochamber.store.database import Database


class Weights:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._loaded: dict[str, tuple[str, Bundle]] = {}

    def version(self, connection: sa.Connection, name: str) -> str | None:
        """None for the shipped weights."""
        return state.blob_version(connection, blob_name(name))

    def get(self, name: str) -> Bundle:
        with self._database.read() as connection:
            return self.read(connection, name)

    def read(self, connection: sa.Connection, name: str) -> Bundle:
        version = self.version(connection, name)
        if version is None:
            return shipped(name)
        if self._loaded.get(name, [None])[0] != version:
            self._loaded[name] = (
                version,
                Bundle.from_bytes(state.blob(connection, blob_name(name)) or b""),
            )
        return self._loaded[name][1]

    def save(self, name: str, bundle: Bundle) -> None:
        with self._database.write() as connection:
            state.set_blob(connection, blob_name(name), bundle.to_bytes())

    def reset(self, name: str) -> None:
        with self._database.write() as connection:
            state.delete_blob(connection, blob_name(name))


def blob_name(name: str) -> str:
    return f"weights/{name}"
