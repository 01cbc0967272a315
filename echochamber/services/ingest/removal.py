"""Deleting posts. Readers keep their visits to them, by title."""

from collections.abc import Sequence

import sqlalchemy as sa

from echochamber.errors import NotFoundError
from echochamber.services.ingest.intake import SAMPLE_SOURCE, retire_sample
from echochamber.services.ingest.subscriptions import find
from echochamber.services.library import Library
from echochamber.store import changes, post_writes, posts, selections, sources

_POSTS_AT_A_TIME = 500


def delete_post(library: Library, post_id: int) -> None:
    """A feed that still lists it does not bring it back. An import or a REST call does."""
    with library.database.write() as connection:
        changes.lock_library(connection)
        if not posts.headings(connection, [post_id]):
            raise NotFoundError(f"There is no post {post_id}.")
        post_writes.forget_handed_in_origins(connection, post_id)
        _delete(connection, [post_id])


def delete_source(library: Library, name: str) -> int:
    """Delete a source, and the posts that came from it alone. Returns how many."""
    with library.database.write() as connection:
        source = find(connection, name)
        sources.update(connection, source.id, saved=False)
        if source.spec == SAMPLE_SOURCE:
            changes.lock_library(connection)
            return retire_sample(connection)
    deleted = 0
    while True:
        with library.database.write() as connection:
            changes.lock_library(connection)
            ids = selections.only_from(connection, source.id, _POSTS_AT_A_TIME)
            _delete(connection, ids)
            deleted += len(ids)
            if not ids:
                post_writes.hand_over_posts(connection, source.id)
                sources.delete(connection, source.id)
                return deleted


def _delete(connection: sa.Connection, ids: Sequence[int]) -> None:
    post_writes.detach_visits(connection, ids)
    post_writes.delete_posts(connection, ids)
