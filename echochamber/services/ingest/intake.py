"""Storing the records of one import or pull."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import sqlalchemy as sa

from echochamber.services.ingest.matching import Match, Matcher
from echochamber.services.ingest.preparing import prepare
from echochamber.services.library import Library
from echochamber.sources.records import LooseComment, PostRecord, Problem
from echochamber.store import changes, lenses, post_writes, posts, selections, sources
from echochamber.store.database import in_parts
from echochamber.store.post_writes import PreparedPost
from echochamber.store.sources import StoredSource
from echochamber.text.phrasing import counted

SAMPLE_SOURCE = "sample"
API_SOURCE = "api"
"""What a site sends over REST is the last word on its articles and their ids."""
MOST_PROBLEMS_KEPT = 1000

_TURN_SECONDS = 0.025
_FEWEST_A_TURN = 25
_THREADS_AT_A_TIME = 50


@dataclass
class Tally:
    source: str
    new: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    comments_attached: int = 0
    comments_waiting: int = 0
    """Comments whose posts have not arrived. They join them whenever they do."""
    problems: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the work stopped early. What came before it is kept."""

    @property
    def stored(self) -> int:
        return self.new + self.updated + self.unchanged

    def note(self, problem: Problem) -> None:
        self.skipped += problem.skipped
        # Skipped records come first, since only they lose something.
        self.problems.insert(
            self.skipped - 1 if problem.skipped else len(self.problems), str(problem)
        )
        del self.problems[MOST_PROBLEMS_KEPT:]

    def __str__(self) -> str:
        parts = [counted(self.new, "new post")]
        parts += [
            f"{n:,} {name}"
            for name in ("updated", "unchanged", "skipped")
            if (n := getattr(self, name))
        ]
        if self.comments_attached:
            parts.append(f"{counted(self.comments_attached, 'comment')} attached")
        if self.comments_waiting:
            parts.append(f"{counted(self.comments_waiting, 'comment')} waiting for their posts")
        return ", ".join(parts)


class Intake:
    def __init__(self, library: Library, spec: str, name: str | None = None) -> None:
        self.tally = Tally(name or spec)
        self._library, self._spec, self._name = library, spec, name
        self._run = time.time_ns()
        self._posts_a_turn = _FEWEST_A_TURN
        self._held = _TURN_SECONDS

    def add(self, records: Sequence[PostRecord]) -> list[int | None]:
        """Store the records, and return each one's post id (None for one that has expired)."""
        return self.add_prepared(prepare(self._library, records))

    def add_prepared(self, batch: Sequence[PreparedPost]) -> list[int | None]:
        post_ids: list[int | None] = []
        while len(post_ids) < len(batch):
            sharing = self._library.writers_must_share()
            turn = batch[len(post_ids) :][: self._posts_a_turn if sharing else None]
            post_ids += self._write(turn)
            if sharing:
                fitting = int(len(turn) * _TURN_SECONDS / self._held)
                self._posts_a_turn = max(_FEWEST_A_TURN, min(2 * self._posts_a_turn, fitting))
                time.sleep(min(self._held, 2 * _TURN_SECONDS))
        return post_ids

    def hold(self, comments: Sequence[LooseComment]) -> None:
        for part in in_parts(comments, 1000):
            with self._library.database.write() as connection:
                post_writes.hold_comments(connection, part)
        self.tally.comments_waiting += len(comments)

    def attach_held_comments(self) -> None:
        database = self._library.database
        with database.read() as connection:
            threads = post_writes.threads_with_held_comments(connection)
        for part in in_parts(list(threads), _THREADS_AT_A_TIME):
            with database.read() as connection:
                held = post_writes.held_comments(connection, part)
                records = posts.records(connection, [threads[name] for name in part])
            trees = {key: {c.id: c for c in post.comments or ()} for key, post in records.items()}
            for _, thread, comment in held:
                trees.get(threads[thread], {})[comment.id] = comment
            joined = [
                replace(records[key], comments=[*tree.values()]) for key, tree in trees.items()
            ]
            batch = dict(zip(trees, prepare(self._library, joined), strict=True))
            with database.write() as connection:
                changes.lock_library(connection)
                known = post_writes.find_known(connection, list(batch))
                post_writes.write_posts(connection, [(known[key], batch[key]) for key in known])
                post_writes.release_comments(connection, [number for number, _, _ in held])
            self.tally.comments_waiting = max(0, self.tally.comments_waiting - len(held))
            self.tally.comments_attached += len(
                {(thread, comment.id) for _, thread, comment in held}
            )

    def _write(self, batch: Sequence[PreparedPost]) -> list[int | None]:
        # Merging with a stored post can bring up a new word, which needs a transaction of its own.
        merged: dict[str, PreparedPost] = {}
        while True:
            with self._library.database.write() as connection:
                started = time.perf_counter()
                changes.lock_library(connection)
                if self._spec != SAMPLE_SOURCE:
                    retire_sample(connection)
                source = sources.ensure(connection, self._spec, self._name)
                matcher = Matcher(
                    connection, source.id, self._run, batch, ids_are_final=self._spec == API_SOURCE
                )
                matches = [matcher.match(one) for one in batch]
                wanted = _merges(connection, source, matches)
                if all(key in merged and merged[key].record == wanted[key] for key in wanted):
                    final = {
                        match.post.id: (
                            match.post,
                            merged.get(match.prepared.fingerprint, match.prepared),
                        )
                        for match in matches
                        if match.post and match.outcome != "unchanged"
                    }
                    post_writes.write_posts(connection, list(final.values()))
                    matcher.save()
                    break
            merged = dict(zip(wanted, prepare(self._library, list(wanted.values())), strict=True))
        self._held = time.perf_counter() - started
        for match in matches:
            self._count(match)
        return [match.post.id if match.post else None for match in matches]

    def _count(self, match: Match) -> None:
        setattr(self.tally, match.outcome, getattr(self.tally, match.outcome) + 1)
        if match.reuses_id:
            cause = "a different record has the same id, so both are kept as posts of their own"
            self.tally.note(
                Problem(f"id {match.prepared.record.external_id}", cause, skipped=False)
            )


def _merges(
    connection: sa.Connection, source: StoredSource, matches: Sequence[Match]
) -> dict[str, PostRecord]:
    """By fingerprint, the updates that need something from the stored post."""
    updates = {
        match.post.id: match for match in matches if match.outcome == "updated" and match.post
    }
    merges = {}
    for post_id, stored in posts.records(connection, list(updates)).items():
        match = updates[post_id]
        has_last_word = source.spec == API_SOURCE or not (
            match.has_other_sources or source.full_text
        )
        if (
            record := _merge(stored, match.prepared.record, has_last_word)
        ) != match.prepared.record:
            merges[match.prepared.fingerprint] = record
    return merges


def _merge(stored: PostRecord, arriving: PostRecord, has_last_word: bool) -> PostRecord:
    """What came from another source, or from the article's own page, is never taken away."""
    if arriving.comments is None and stored.comments:
        arriving = replace(arriving, comments=stored.comments)
    if has_last_word:
        return arriving
    gaps: dict[str, Any] = {
        name: getattr(stored, name)
        for name in (field.name for field in fields(PostRecord))
        if getattr(arriving, name) in (None, "", []) and name != "html"
    }
    if len(arriving.text) < len(stored.text) / 2:
        gaps |= {"text": stored.text, "html": stored.html}
    gaps |= {"metadata": stored.metadata | arriving.metadata, "nsfw": stored.nsfw or arriving.nsfw}
    return replace(arriving, **gaps)


def retire_sample(connection: sa.Connection) -> int:
    """Delete the sample with its lenses and the visits to it. Returns how many posts went."""
    sample = sources.by_spec(connection, SAMPLE_SOURCE)
    if sample is None:
        return 0
    ids = selections.from_sources(connection, [sample.id])
    post_writes.delete_posts(connection, ids)
    sources.delete(connection, sample.id)
    for lens in lenses.every(connection).values():
        if lens.on_sample:
            lenses.delete(connection, lens.name)
    return len(ids)
