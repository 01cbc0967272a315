"""Deciding which stored post, if any, each arriving record is."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from echochamber.services.ingest.preparing import url_key
from echochamber.store import changes, post_writes
from echochamber.store.post_writes import KnownPost, Origin, PreparedPost


@dataclass(frozen=True, slots=True)
class Match:
    prepared: PreparedPost
    outcome: Literal["new", "updated", "unchanged"]
    post: KnownPost | None
    """None for one that has expired or been deleted, which stays away."""
    reuses_id: bool = False
    """Its source has given its id to a different post too."""
    has_other_sources: bool = False


class Matcher:
    """Matches one batch, under the library's lock. `save` then writes down what it decided.

    A record is the post that its source gave under the same id before. Failing that, it is the
    post with the same address or, with no address, the same content. In doubt both are kept,
    since a duplicate can be deleted and an overwritten post is gone. With `ids_are_final`
    there is no doubt.
    """

    def __init__(
        self,
        connection: sa.Connection,
        source_id: int,
        run: int,
        batch: Sequence[PreparedPost],
        *,
        ids_are_final: bool,
    ) -> None:
        self._connection, self._source_id, self._run = connection, source_id, run
        self._ids_are_final = ids_are_final
        self._origins: dict[str, Origin] = {}
        self._posts: dict[int, KnownPost] = {}
        self._by_key: defaultdict[str, list[KnownPost]] = defaultdict(list)
        self._sources_of: defaultdict[int, set[int]] = defaultdict(set)
        self._last_id = changes.last_post_id(connection)
        self._load(list(map(_origin_key, batch)), [prepared.match_key for prepared in batch])

    def match(self, prepared: PreparedPost) -> Match:
        key, external_id = _origin_key(prepared), prepared.record.external_id
        suffix = self._suffix(self._origins.get(key), prepared)
        if suffix and (key := f"{key} {suffix}") not in self._origins:
            self._load([key], [])
        origin, reuses_id = self._origins.get(key), bool(suffix and external_id is not None)
        if origin and (origin.post_id is None or origin.fingerprint == prepared.fingerprint):
            origin.run = self._run
            return Match(prepared, "unchanged", self._posts.get(origin.post_id or 0), reuses_id)

        known = self._posts[origin.post_id] if origin and origin.post_id else self._twin(prepared)
        post = known or self._create(prepared)
        post.title, post.text_digest, post.outlet = (
            prepared.record.title,
            prepared.text_digest,
            prepared.record.outlet,
        )
        self._sources_of[post.id].add(self._source_id)
        self._origins[key] = Origin(key, external_id, post.id, prepared.fingerprint, self._run)
        return Match(
            prepared,
            "updated" if known else "new",
            post,
            reuses_id,
            len(self._sources_of[post.id]) > 1,
        )

    def save(self) -> None:
        """The new posts must have been written first."""
        post_writes.write_origins(self._connection, self._source_id, list(self._origins.values()))
        changes.set_last_post_id(self._connection, self._last_id)

    def _suffix(self, origin: Origin | None, prepared: PreparedPost) -> str | None:
        """What tells a record from the different post that already has its key, if one does."""
        post = self._posts.get(origin.post_id or 0) if origin else None
        has_id = prepared.record.external_id is not None
        if (
            not (origin and post)
            or origin.fingerprint == prepared.fingerprint
            or _same_text(post, prepared)
        ):
            return None
        if has_id and (self._ids_are_final or post.match_key == prepared.match_key):
            return None
        has_moved = prepared.record.url and post.match_key.startswith("url ") and has_id
        if has_moved and (origin.run == self._run or post.title != prepared.record.title):
            return prepared.match_key
        # In a later run it is an edit. Within one, it is another record.
        return (prepared.text_digest or prepared.fingerprint) if origin.run == self._run else None

    def _twin(self, prepared: PreparedPost) -> KnownPost | None:
        """An address is enough only where it cannot be a link that many posts share."""
        twins = self._by_key[prepared.match_key]
        for post in twins:
            is_ours = self._source_id in self._sources_of[post.id]
            same_title = post.title == prepared.record.title != ""
            if is_ours and _same_text(post, prepared) and post.outlet == prepared.record.outlet:
                return post
            if not is_ours and (same_title or _same_text(post, prepared)):
                return post
        is_a_page = "/" in prepared.match_key or "?" in prepared.match_key
        if len(twins) == 1 and is_a_page and self._source_id not in self._sources_of[twins[0].id]:
            return twins[0]
        return None

    def _create(self, prepared: PreparedPost) -> KnownPost:
        self._last_id += 1
        return self._know(
            KnownPost(self._last_id, self._source_id, prepared.match_key, "", "", None, time.time())
        )

    def _load(self, origin_keys: Sequence[str], match_keys: Sequence[str]) -> None:
        origins = post_writes.find_origins(self._connection, self._source_id, origin_keys)
        self._origins |= {origin.key: origin for origin in origins}
        ids = [origin.post_id for origin in origins if origin.post_id]
        found = post_writes.find_known(self._connection, ids, match_keys)
        new = [self._know(post).id for post in found.values() if post.id not in self._posts]
        for post_id, source_id in post_writes.sources_of(self._connection, new):
            self._sources_of[post_id].add(source_id)

    def _know(self, post: KnownPost) -> KnownPost:
        self._posts[post.id] = post
        self._by_key[post.match_key].append(post)
        return post


def _origin_key(prepared: PreparedPost) -> str:
    external_id = prepared.record.external_id
    if external_id is None:
        return prepared.match_key
    return (
        url_key(external_id)
        if external_id.startswith(("http://", "https://"))
        else f"id {external_id}"
    )


def _same_text(post: KnownPost, prepared: PreparedPost) -> bool:
    """Where there is no text, the title stands for it."""
    return post.text_digest == prepared.text_digest and bool(
        prepared.text_digest or post.title == prepared.record.title
    )
