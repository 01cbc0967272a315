"""Deciding which stored post, if any, each arriving record is."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from echochamber.services.drafts import url_key
from echochamber.store import changes, post_writes
from echochamber.store.post_writes import Draft, KnownPost, Origin


@dataclass(frozen=True, slots=True)
class Match:
    draft: Draft
    outcome: Literal["new", "updated", "unchanged"]
    post: KnownPost | None
    reuses_id: bool
    """An earlier record of this run had its id, and is a different post."""


class Matcher:
    """Matches one batch, under the library's lock. `save` then writes down what it decided.

    A record is the post that its source gave under the same id before. Failing that, it is the
    post with the same address or, with no address, the same content.
    """

    def __init__(
        self, connection: sa.Connection, source_id: int, run: int, drafts: Sequence[Draft]
    ) -> None:
        self._connection, self._source_id, self._run = connection, source_id, run
        found = post_writes.find_origins(connection, source_id, list(map(_origin_key, drafts)))
        self._origins = {origin.key: origin for origin in found}
        self._posts = post_writes.find_known(
            connection,
            [origin.post_id for origin in found if origin.post_id],
            [draft.match_key for draft in drafts],
        )
        self._by_key: defaultdict[str, list[KnownPost]] = defaultdict(list)
        for post in self._posts.values():
            self._by_key[post.match_key].append(post)
        self._claimed = post_writes.claimed_by(connection, source_id, list(self._posts))
        self._last_id = changes.last_post_id(connection)

    def match(self, draft: Draft) -> Match:
        key = _origin_key(draft)
        origin = self._origins.get(key)
        collides = origin is not None and origin.run == self._run and self._differs(origin, draft)
        if collides:
            key = f"{key} {draft.text_digest or draft.fingerprint}"
            origin = self._origins.get(key) or self._load_origin(key)
        reuses_id = collides and draft.record.external_id is not None
        post = self._posts.get(origin.post_id or 0) if origin else None
        if origin and origin.fingerprint == draft.fingerprint:
            origin.run = self._run
            return Match(draft, "unchanged", post, reuses_id)

        known = post or self._twin(draft)
        post = known or self._create(draft)
        post.title, post.text_digest = draft.record.title, draft.text_digest
        self._claimed.add(post.id)
        external_id = draft.record.external_id
        self._origins[key] = Origin(key, external_id, post.id, draft.fingerprint, self._run)
        return Match(draft, "updated" if known else "new", post, reuses_id)

    def save(self) -> None:
        """The new posts must have been written first."""
        post_writes.write_origins(self._connection, self._source_id, list(self._origins.values()))
        changes.set_last_post_id(self._connection, self._last_id)

    def _differs(self, origin: Origin, draft: Draft) -> bool:
        post = self._posts.get(origin.post_id or 0)
        if origin.fingerprint == draft.fingerprint:
            return False
        has_id = draft.record.external_id is not None
        return not post or not (
            _resembles(post, draft) or (has_id and post.match_key == draft.match_key)
        )

    def _twin(self, draft: Draft) -> KnownPost | None:
        """An address is enough only where it cannot be a link that many posts share."""
        twins = self._by_key[draft.match_key]
        if alike := next((post for post in twins if _resembles(post, draft)), None):
            return alike
        is_a_page = "/" in draft.match_key or "?" in draft.match_key
        if len(twins) == 1 and is_a_page and twins[0].id not in self._claimed:
            return twins[0]
        return None

    def _create(self, draft: Draft) -> KnownPost:
        self._last_id += 1
        post = KnownPost(self._last_id, self._source_id, draft.match_key, "", "", time.time())
        self._posts[post.id] = post
        self._by_key[post.match_key].append(post)
        return post

    def _load_origin(self, key: str) -> Origin | None:
        for origin in post_writes.find_origins(self._connection, self._source_id, [key]):
            self._origins[key] = origin
            self._posts = (
                post_writes.find_known(self._connection, [origin.post_id or 0]) | self._posts
            )
        return self._origins.get(key)


def _origin_key(draft: Draft) -> str:
    external_id = draft.record.external_id
    if external_id is None:
        return draft.match_key
    if external_id.startswith(("http://", "https://")):
        return url_key(external_id)
    return f"id {external_id}"


def _resembles(post: KnownPost, draft: Draft) -> bool:
    same_title = post.title == draft.record.title != ""
    return same_title or post.text_digest == draft.text_digest != ""
