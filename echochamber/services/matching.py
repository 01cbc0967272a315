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
        drafts: Sequence[Draft],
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
        self._load(list(map(_origin_key, drafts)), [draft.match_key for draft in drafts])

    def match(self, draft: Draft) -> Match:
        key, external_id = _origin_key(draft), draft.record.external_id
        suffix = self._suffix(self._origins.get(key), draft)
        if suffix and (key := f"{key} {suffix}") not in self._origins:
            self._load([key], [])
        origin, reuses_id = self._origins.get(key), bool(suffix and external_id is not None)
        if origin and (origin.post_id is None or origin.fingerprint == draft.fingerprint):
            origin.run = self._run
            return Match(draft, "unchanged", self._posts.get(origin.post_id or 0), reuses_id)

        known = self._posts[origin.post_id] if origin and origin.post_id else self._twin(draft)
        post = known or self._create(draft)
        post.title, post.text_digest, post.outlet = (
            draft.record.title,
            draft.text_digest,
            draft.record.outlet,
        )
        self._sources_of[post.id].add(self._source_id)
        self._origins[key] = Origin(key, external_id, post.id, draft.fingerprint, self._run)
        return Match(
            draft,
            "updated" if known else "new",
            post,
            reuses_id,
            len(self._sources_of[post.id]) > 1,
        )

    def save(self) -> None:
        """The new posts must have been written first."""
        post_writes.write_origins(self._connection, self._source_id, list(self._origins.values()))
        changes.set_last_post_id(self._connection, self._last_id)

    def _suffix(self, origin: Origin | None, draft: Draft) -> str | None:
        """What tells a record from the different post that already has its key, if one does."""
        post = self._posts.get(origin.post_id or 0) if origin else None
        has_id = draft.record.external_id is not None
        if (
            not (origin and post)
            or origin.fingerprint == draft.fingerprint
            or _same_text(post, draft)
        ):
            return None
        if has_id and (self._ids_are_final or post.match_key == draft.match_key):
            return None
        has_moved = draft.record.url and post.match_key.startswith("url ") and has_id
        if has_moved and (origin.run == self._run or post.title != draft.record.title):
            return draft.match_key
        # In a later run it is an edit. Within one, it is another record.
        return (draft.text_digest or draft.fingerprint) if origin.run == self._run else None

    def _twin(self, draft: Draft) -> KnownPost | None:
        """An address is enough only where it cannot be a link that many posts share."""
        twins = self._by_key[draft.match_key]
        for post in twins:
            is_ours = self._source_id in self._sources_of[post.id]
            same_title = post.title == draft.record.title != ""
            if is_ours and _same_text(post, draft) and post.outlet == draft.record.outlet:
                return post
            if not is_ours and (same_title or _same_text(post, draft)):
                return post
        is_a_page = "/" in draft.match_key or "?" in draft.match_key
        if len(twins) == 1 and is_a_page and self._source_id not in self._sources_of[twins[0].id]:
            return twins[0]
        return None

    def _create(self, draft: Draft) -> KnownPost:
        self._last_id += 1
        return self._know(
            KnownPost(self._last_id, self._source_id, draft.match_key, "", "", None, time.time())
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


def _origin_key(draft: Draft) -> str:
    external_id = draft.record.external_id
    if external_id is None:
        return draft.match_key
    return (
        url_key(external_id)
        if external_id.startswith(("http://", "https://"))
        else f"id {external_id}"
    )


def _same_text(post: KnownPost, draft: Draft) -> bool:
    """Where there is no text, the title stands for it."""
    return post.text_digest == draft.text_digest and bool(
        draft.text_digest or post.title == draft.record.title
    )
