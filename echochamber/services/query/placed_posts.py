"""A list of posts under a lens: stored ones, and visited pages known only by their titles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from echochamber.lens.corpus import Corpus
from echochamber.lens.model import Placement
from echochamber.services.library.catalog import Catalog
from echochamber.store.sessions.visits import Visit


@dataclass(frozen=True)
class PlacedPosts:
    catalog: Catalog
    rows: np.ndarray
    """-1 where only the title is known."""
    visits: Sequence[Visit] = ()
    """One for each row, or none for a list of posts that nobody need have visited."""

    @classmethod
    def of_visits(cls, catalog: Catalog, visits: Sequence[Visit]) -> Self:
        return cls(catalog, catalog.rows_of([visit.post_id or 0 for visit in visits]), visits)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: np.ndarray) -> Self:
        visits = [self.visits[place] for place in places] if self.visits else ()
        return type(self)(self.catalog, self.rows[places], visits)

    def combine(self, column: np.ndarray, of_titles: Callable[[], np.ndarray]) -> np.ndarray:
        """A catalog column's values for these posts, with `of_titles()` for the unstored ones."""
        stored = self.rows >= 0
        values = np.empty((len(self), *column.shape[1:]), column.dtype)
        values[stored] = column[self.rows[stored]]
        if not stored.all():
            values[~stored] = of_titles()
        return values

    @cached_property
    def titles(self) -> Corpus:
        private = list(compress(self.visits, self.rows < 0))
        return Corpus.from_texts(
            [v.title or "" for v in private], list(map(self._outlet_of, private))
        )

    @cached_property
    def title_placement(self) -> Placement:
        return self.catalog.lens.place(self.titles)

    @cached_property
    def positions(self) -> np.ndarray:
        return self.combine(self.catalog.positions, lambda: self.title_placement.positions)

    @cached_property
    def topic_vectors(self) -> np.ndarray:
        lengths = self.combine(self.catalog.lengths, lambda: self.title_placement.lengths)
        return self.catalog.lens.topic_vectors(self.positions, lengths)

    @cached_property
    def topics(self) -> np.ndarray:
        return self.combine(self.catalog.topics, lambda: self.title_placement.topics)

    @cached_property
    def have_a_place(self) -> np.ndarray:
        """False for a title of which the lens knows no word, such as "Inbox (3)"."""
        everywhere = np.broadcast_to(True, len(self.catalog))
        return self.combine(everywhere, lambda: self.title_placement.known_words > 0)

    @cached_property
    def outlets(self) -> list[str | None]:
        stored = iter(self.catalog.outlets_of(self.rows[self.rows >= 0]))
        return [
            next(stored) if row >= 0 else self._outlet_of(self.visits[place])
            for place, row in enumerate(self.rows.tolist())
        ]

    def _outlet_of(self, visit: Visit) -> str | None:
        return visit.outlet and self.catalog.outlet_directory.name_of(visit.outlet)
