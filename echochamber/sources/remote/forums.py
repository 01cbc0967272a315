"""The pull that imgur, Hacker News and Lemmy share: pages of posts, a request for each thread."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any

from echochamber.errors import InputError, SourceError
from echochamber.sources.comment_trees import read_comments
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.fetching.responses import MissingError, expecting_replies_of
from echochamber.sources.fields import parse_record
from echochamber.sources.records import Batch, PostRecord, Problem

USUAL_POSTS = 100
_THREADS_REMEMBERED = 1_000
"""Besides those of the latest pull."""
_UNCOUNTED_THREAD_SECONDS = 86_400
_BATCH_POSTS = 16
_FAILURES_OF_A_DEAD_HOST = 3


class Forum(ABC):
    """The state holds each fetched thread's size, and how far an unfinished pull got."""

    service: str
    most_posts: tuple[int, ...] = ()
    """The numbers of posts at which the service is known to stop listing."""
    whole_thread: float = math.inf
    """A thread of this many comments may have been cut short."""

    def __init__(self, spec: str, title: str, http: HttpClient) -> None:
        self.spec = spec
        self._title = title
        self._http = http

    @abstractmethod
    def _page(self, number: int) -> list[dict[str, Any]]:
        """Import records with a `comment_count`, from page 0 on. Past the end there are none."""

    @abstractmethod
    def _thread(self, post: PostRecord) -> list[dict[str, Any]]:
        """The post's comments in the import format."""

    def pull(self, limit: int | None, state: dict[str, Any]) -> Iterator[Batch]:
        wanted = USUAL_POSTS if limit is None else limit
        threads = dict(state.get("threads", {}))
        if len(state.get("done", ())) >= wanted:
            state = {}
        done = dict.fromkeys(state.get("done", ()))

        def batch(posts: list[PostRecord], problems: list[Problem], **place: Any) -> Batch:
            latest = dict(list(threads.items())[-len(done) - _THREADS_REMEMBERED :])
            return Batch(posts, {"threads": latest, **place}, self._title, problems)

        with ThreadPoolExecutor(self._http.limits.at_once) as pool:
            for page, listed, problems in self._pages(state.get("page", 0)):
                posts = [post for post in listed if post.external_id not in done]
                del posts[wanted - len(done) :]
                for start in range(0, len(posts), _BATCH_POSTS):
                    group = posts[start : start + _BATCH_POSTS]
                    known = [threads.get(post.external_id) for post in group]
                    failures = list(pool.map(self._fetch_comments, group, known))
                    stop, kept = _reason_to_stop(failures), []
                    for post, failure in zip(group, failures, strict=True):
                        if failure is None or stop is None:
                            kept.append(post)
                            problems += self._remarks(post, failure)
                            done[post.external_id] = None
                            _note_thread(post, threads)
                    yield batch(kept, problems, page=page, done=list(done))
                    problems = []
                    if stop:
                        raise stop
                if problems:
                    yield batch([], problems, page=page, done=list(done))
                if len(done) >= wanted:
                    break
        # A listing that shifts as it is paged repeats a few posts, so the count can fall short.
        limits = [most for most in self.most_posts if 0.9 * most <= len(done) <= most < wanted]
        causes = [f"{self.service} lists no more than {most:,} posts" for most in limits]
        yield batch([], [Problem("the listing", cause, skipped=False) for cause in causes])

    def _pages(self, first: int) -> Iterator[tuple[int, list[PostRecord], list[Problem]]]:
        """Ends at a page with nothing new, since some services repeat their last one for ever."""
        seen: set[str] = set()
        for number in count(first):
            with expecting_replies_of(self.service):
                new = {str(r["id"]): r for r in self._page(number) if str(r["id"]) not in seen}
            if not new:
                return
            seen.update(new)
            posts, problems = [], []
            for post_id, record in new.items():
                try:
                    # A date or link that the service got wrong is nothing that a user could mend.
                    posts.append(parse_record({**record, "is_discussion": True}, warn=_ignore))
                except InputError as error:
                    problems.append(Problem(f"post {post_id}", str(error)))
            yield number, posts, problems

    def _fetch_comments(self, post: PostRecord, known: Sequence[Any] | None) -> SourceError | None:
        """A thread that has the size it had last time is left as it is stored."""
        size = post.metadata.get("comment_count")
        if (
            known
            and known[0] == size
            and (size is not None or time.time() - known[1] < _UNCOUNTED_THREAD_SECONDS)
        ):
            return None
        try:
            with expecting_replies_of(self.service):
                post.comments = read_comments([] if size == 0 else self._thread(post))
        except SourceError as error:
            return error
        return None

    def _remarks(self, post: PostRecord, failure: SourceError | None) -> list[Problem]:
        fetched, size = len(post.comments or ()), post.metadata.get("comment_count") or 0
        if failure:
            cause = f"kept without its comments: {failure}"
        elif fetched >= self.whole_thread and fetched < size:
            cause = f"{self.service} gave only {fetched:,} of its {size:,} comments"
        else:
            return []
        return [Problem(f"post {post.external_id}", cause, skipped=False)]


def _reason_to_stop(failures: Sequence[SourceError | None]) -> SourceError | None:
    """One bad thread must not block a source for good; a spent quota or a dead host ends a pull."""
    for failure in failures:
        if failure and failure.retry_after is not None:
            return failure
    faults = [
        failure
        for failure in failures[-_FAILURES_OF_A_DEAD_HOST:]
        if failure and not isinstance(failure, MissingError)
    ]
    return faults[-1] if len(faults) == _FAILURES_OF_A_DEAD_HOST else None


def _note_thread(post: PostRecord, threads: dict[Any, Any]) -> None:
    """The threads that were listed last come last, so that they are remembered longest."""
    known = threads.pop(post.external_id, None)
    if post.comments is not None:
        known = [post.metadata.get("comment_count"), time.time()]
    if known:
        threads[post.external_id] = known


def _ignore(_warning: str) -> None:
    pass
