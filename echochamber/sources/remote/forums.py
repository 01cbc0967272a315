"""The pull that imgur, Hacker News and Lemmy share: pages of posts, a request for each thread."""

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
_BATCH_POSTS = 16
_FAILURES_OF_A_DEAD_HOST = 3


class Forum(ABC):
    """While a pull is unfinished, its state holds the page and the posts that it has done."""

    service: str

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
        if len(state.get("done", ())) >= wanted:
            state = {}
        done = dict.fromkeys(state.get("done", ()))
        with ThreadPoolExecutor(self._http.limits.at_once) as pool:
            for page, listed, problems in self._pages(state.get("page", 0)):
                posts = [post for post in listed if post.external_id not in done]
                del posts[wanted - len(done) :]
                for start in range(0, len(posts), _BATCH_POSTS):
                    group = posts[start : start + _BATCH_POSTS]
                    failures = list(pool.map(self._fetch_comments, group))
                    stop = _reason_to_stop(failures)
                    batch = Batch([], {}, self._title, problems)
                    for post, failure in zip(group, failures, strict=True):
                        if failure is None or stop is None:
                            _keep(post, failure, batch)
                            done[post.external_id] = None
                    batch.state, problems = {"page": page, "done": list(done)}, []
                    yield batch
                    if stop:
                        raise stop
                if problems:
                    yield Batch([], {"page": page, "done": list(done)}, self._title, problems)
                if len(done) >= wanted:
                    break
        yield Batch([], {}, self._title)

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

    def _fetch_comments(self, post: PostRecord) -> SourceError | None:
        try:
            with expecting_replies_of(self.service):
                has_none = post.metadata.get("comment_count") == 0
                post.comments = read_comments([] if has_none else self._thread(post))
        except SourceError as error:
            return error
        return None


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


def _keep(post: PostRecord, failure: SourceError | None, batch: Batch) -> None:
    batch.posts.append(post)
    if failure:
        cause = f"kept without its comments: {failure}"
        batch.problems.append(Problem(f"post {post.external_id}", cause, skipped=False))


def _ignore(_warning: str) -> None:
    pass
