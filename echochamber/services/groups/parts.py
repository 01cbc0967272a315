"""A part of the library: a topic, a story, a search, some outlets or some days."""

from dataclasses import dataclass

import numpy as np

from echochamber.errors import NotFoundError
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.search import search
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import stories


@dataclass(frozen=True)
class Part:
    """A post must pass all that is given."""

    wanted: PostFilter = EVERYTHING
    query: str = ""
    topic: int | None = None
    story: int | None = None


WHOLE = Part()


def within(view: Viewpoint, part: Part) -> np.ndarray:
    """A fresh mask of the catalog's rows, less the posts that the reader is never shown."""
    catalog, mask = view.catalog, view.visible.copy()
    part.wanted.narrow(view.connection, catalog, mask)
    if part.query.strip():
        mask &= ~catalog.all_but(search(view.library, view.connection, part.query))
    if part.topic is not None:
        mask &= view.on_the_map & (catalog.topics == topic_place(view, part.topic))
    if part.story is not None:
        story_id = stories.successor(view.connection, part.story)
        if not (members := stories.members(view.connection, [story_id])):
            raise NotFoundError(f"There is no story {part.story}.")
        mask &= ~catalog.all_but([member.post_id for member in members])
    return mask


def topic_place(view: Viewpoint, topic_id: int) -> int:
    ids = view.catalog.lens.topics.ids
    if topic_id not in ids:
        raise NotFoundError(f"The lens “{view.catalog.stored.name}” has no topic {topic_id}.")
    return ids.index(topic_id)
