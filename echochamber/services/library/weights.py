"""Weights that the user has trained, which take the place of the shipped ones."""

from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from echochamber.panels.bundle import Bundle, shipped
from echochamber.store import state
from echochamber.store.database import Database

_PREFIX = "weights/"
# What version 0.1 trained for its word-feature stance model stays stored under the plain names.
_STORED_AS = {"stance": "stance-2", "thread": "thread-2"}


@dataclass(frozen=True)
class WeightsInUse:
    """Every model's weights at one moment. Looking one up needs no connection."""

    trained: Mapping[str, Bundle]

    def __getitem__(self, name: str) -> Bundle:
        return self.trained.get(blob_name(name)) or shipped(name)


class Weights:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_version: dict[str, Bundle] = {}

    def version(self, connection: sa.Connection, name: str) -> str | None:
        """None for the shipped weights."""
        return state.blob_version(connection, blob_name(name))

    def get(self) -> WeightsInUse:
        with self._database.read() as connection:
            return self.read(connection)

    def read(self, connection: sa.Connection) -> WeightsInUse:
        versions, known = state.blob_versions(connection, _PREFIX), self._by_version
        self._by_version = loaded = {
            version: known.get(version) or Bundle.from_bytes(state.blob(connection, name) or b"")
            for name, version in versions.items()
        }
        return WeightsInUse({name: loaded[version] for name, version in versions.items()})

    def save(self, name: str, bundle: Bundle) -> None:
        with self._database.write() as connection:
            state.set_blob(connection, blob_name(name), bundle.to_bytes())

    def reset(self, name: str) -> None:
        with self._database.write() as connection:
            state.delete_blob(connection, blob_name(name))


def blob_name(name: str) -> str:
    return _PREFIX + _STORED_AS.get(name, name)
