"""Narrowing the library by source, outlet, date and id."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError
from echochamber.services.ingest import subscriptions
from echochamber.services.library.catalog import Catalog
from echochamber.store import outlets, selections
from echochamber.store.selections import ALL_POSTS, Selection


@dataclass(frozen=True)
class PostFilter:
    sources: Sequence[str] = ()
    outlets: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    """Both ends count. A bare date means that whole day, in UTC."""
    excluded: Sequence[int] = ()

    def period(self) -> tuple[float | None, float | None]:
        """From the first moment up to, but not including, the second."""
        since = None if self.since is None else timestamp(self.since)
        until = None
        if self.until is not None:
            until = timestamp(self.until) + (1e-3 if isinstance(self.until, datetime) else 86_400)
        if since is not None and until is not None and until <= since:
            raise InputError(f"`until` ({self.until}) comes before `since` ({self.since}).")
        return since, until

    def selection(self, connection: sa.Connection, within: Selection = ALL_POSTS) -> Selection:
        (since, until), sources = self.period(), self._source_ids(connection)
        spellings = (
            outlets.directory(connection).spellings_of(self.outlets) if self.outlets else None
        )
        return replace(
            within, source_ids=sources, outlet_spellings=spellings, since=since, until=until
        )

    def narrow(self, connection: sa.Connection, catalog: Catalog, allowed: np.ndarray) -> None:
        """Clear the rows of `allowed` that do not pass."""
        since, until = self.period()
        if since is not None:
            allowed &= catalog.published >= since
        if until is not None:
            allowed &= catalog.published < until
        if self.outlets:
            allowed &= catalog.from_outlets(self.outlets)
        if source_ids := self._source_ids(connection):

            def from_sources() -> np.ndarray:
                return np.isin(catalog.ids, selections.from_sources(connection, source_ids))

            allowed &= catalog.remember(("sources", *source_ids), from_sources)
        allowed[catalog.present_rows(self.excluded)] = False

    def _source_ids(self, connection: sa.Connection) -> list[int] | None:
        if not self.sources:
            return None
        return [source.id for source in subscriptions.find_all(connection, self.sources)]


EVERYTHING = PostFilter()


def timestamp(moment: date) -> float:
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
