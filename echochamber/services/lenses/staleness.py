"""Whether the default lens still fits the library."""

import numpy as np
import sqlalchemy as sa

from echochamber.lens.archive import lens_from_bytes
from echochamber.lens.drift import new_subject_words
from echochamber.lens.fit import FEWEST_POSTS
from echochamber.services.library import Library
from echochamber.services.library.corpora import load_posts
from echochamber.store import changes, lenses, posts, selections
from echochamber.store.lenses import DEFAULT_LENS, StoredLens
from echochamber.store.selections import ALL_POSTS

_CHANGED_SHARE = 0.25
_DELETED_SHARE = 0.02
_RECENT_POSTS = 2000


def is_outgrown(library: Library) -> bool:
    """Whether the default lens is missing, or is ours to refit and no longer fits."""
    with library.database.read() as connection:
        lens = lenses.every(connection).get(DEFAULT_LENS)
        if lens and not (lens.automatic and changes.latest(connection) > lens.change):
            return False
        if posts.count(connection) < FEWEST_POSTS:
            return False
        return (
            lens is None
            or _has_changed_much(connection, lens)
            or _misses_new_posts(library, connection, lens)
        )


def _has_changed_much(connection: sa.Connection, lens: StoredLens) -> bool:
    """A lens goes on naming the subjects of deleted posts, so a few deletions are enough."""
    changed, deleted = (
        posts.count(connection, lens.change),
        len(changes.deleted_since(connection, lens.change)),
    )
    size = lens.library_posts
    return changed >= max(1, _CHANGED_SHARE * size) or deleted >= max(1, _DELETED_SHARE * size)


def _misses_new_posts(library: Library, connection: sa.Connection, lens: StoredLens) -> bool:
    if list(selections.languages(connection, ALL_POSTS))[:1] != lens.languages:
        return True
    recent = load_posts(
        connection,
        library.vocabulary,
        selections.changed_since(connection, lens.change)[-_RECENT_POSTS:],
    )
    # A refit would leave posts in other languages out again.
    rows = np.flatnonzero(
        [language in (None, *lens.languages) for language in recent.facts["language"]]
    )
    fitted = lens_from_bytes(lenses.data(connection, lens.version))
    return bool(new_subject_words(fitted, lens.fitted_posts, recent.corpus.counts, rows))
