"""Finding the article that a site or a bookmarklet asks about."""

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError, NotFoundError
from echochamber.lens.corpus import Corpus
from echochamber.services.ingest.preparing import url_key
from echochamber.services.query.neighbours import nearest
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import posts
from echochamber.store.posts import Post
from echochamber.store.sources import API_SOURCE

_CANDIDATES = 40
_LEAST_OVERLAP = 0.3
_FEWEST_KNOWN_WORDS = 4


def named_article(
    connection: sa.Connection,
    url: str | None = None,
    external_id: str | None = None,
    post_id: int | None = None,
) -> Post:
    """An address is known under any of its spellings. It is never fetched."""
    if sum(one is not None for one in (url, external_id, post_id)) != 1:
        raise InputError("Name the article by one of `url`, `external_id` and `post_id`.")
    if url is not None:
        ids = list(posts.with_match_keys(connection, [url_key(url)]).values())
    elif external_id is not None:
        ids = posts.with_external_ids(connection, [external_id], API_SOURCE).get(external_id, [])
    else:
        ids = [post_id or 0]
    found = posts.in_order(connection, ids)
    if len(found) > 1:
        raise InputError("Several sources have an article with this id. Name it by its `url`.")
    if not found:
        raise NotFoundError("The library does not have this article.")
    return found[0]


def closest_article(view: Viewpoint, title: str, text: str) -> Post | None:
    """For a page that the library does not have: a post that is much like it, if there is one."""
    lens, page = view.catalog.lens, Corpus.from_texts([f"{title}\n{text}"])
    placed = lens.place(page)
    if placed.known_words[0] < _FEWEST_KNOWN_WORDS:
        return None
    topic = lens.topic_vectors(placed.positions, placed.lengths)
    [(rows, _)] = nearest(view.catalog, topic, view.visible, [_CANDIDATES])
    overlaps = view.subjects_at(rows).word_overlap(lens.subjects(page))[:, 0]
    best = (
        rows[np.argsort(-overlaps)[:1]] if overlaps.max(initial=0) >= _LEAST_OVERLAP else rows[:0]
    )
    return next(iter(view.posts_at(best).values()), None)
