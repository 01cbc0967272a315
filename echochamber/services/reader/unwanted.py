"""What a reader's choices keep out of sight. Unread and the shelves both go by this."""

import numpy as np
import sqlalchemy as sa

from echochamber.services.library import Library
from echochamber.services.query.filters import PostFilter
from echochamber.services.reader.model import Preferences, Reader
from echochamber.store import selections
from echochamber.store.selections import Selection
from echochamber.store.sessions import marks, visits


def visible(preferences: Preferences) -> Selection:
    """With no language chosen, every language is."""
    return Selection(languages=preferences.languages, hide_nsfw=not preferences.show_nsfw)


def muted(library: Library, connection: sa.Connection, preferences: Preferences) -> np.ndarray:
    """The ids of the posts with a muted word, or from a muted outlet."""
    ids = library.phrase_index.with_any(connection, preferences.muted_words)
    if not preferences.muted_outlets:
        return ids
    selection = PostFilter(outlets=preferences.muted_outlets).selection(connection)
    return np.union1d(ids, selections.ids(connection, selection)).astype(int)


def dismissed(connection: sa.Connection, reader: Reader) -> list[int]:
    return marks.post_ids(connection, reader.id or 0, "dismissed")


def visited(connection: sa.Connection, reader: Reader) -> list[int]:
    return list(visits.visited_posts(connection, reader.id or 0))
