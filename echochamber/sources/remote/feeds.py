"""A feed, or a site that has one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from echochamber.errors import SourceError
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.fetching.pages import article_text, feed_candidates
from echochamber.sources.fetching.responses import MissingError, Response
from echochamber.sources.records import Batch, PostRecord, Problem
from echochamber.sources.remote.feed_formats import Document, read_feed
from echochamber.sources.remote.feed_identity import Sighting, identify

TEASER_WORDS = 150
_ARTICLES_IN_A_BATCH = 10
_ACCEPT = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8"
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Feed:
    """The state holds the feed's own address, its validators and the items seen so far."""

    def __init__(self, spec: str, http: HttpClient, *, full_text: bool = False) -> None:
        self.spec = spec
        self._http = http
        self._full_text = full_text

    def pull(self, limit: int | None, state: dict[str, Any]) -> Iterator[Batch]:
        found = self._fetch(state)
        if found is None:
            yield Batch([], state)
            return
        url, response, document = found
        items, gone = identify(document.entries, [Sighting(*row) for row in state.get("seen", ())])
        seen = [sighting for _, sighting in items] + gone

        def batch(posts: list[PostRecord], **more: Any) -> Batch:
            problems, document.problems = document.problems, []
            reached = {"url": url, "seen": [list(astuple(sighting)) for sighting in seen], **more}
            return Batch(posts, reached, document.title or None, problems)

        posts: list[PostRecord] = []
        for position, (entry, sighting) in enumerate(items[:limit]):
            if sighting.article_fetched:
                # The stored post has the whole text, which this teaser must not replace.
                continue
            posts.append(entry.post)
            if self._full_text:
                settled = self._fetch_article(entry.post, document.problems)
                seen[position] = replace(sighting, article_fetched=settled)
                if len(posts) == _ARTICLES_IN_A_BATCH:
                    yield batch(posts)
                    posts = []
        # After a partial read, "not modified" would hide the rest from the next pull.
        is_whole = limit is None or limit >= len(items)
        conditions = _conditions(response) if is_whole else {}
        yield batch(posts, conditions=conditions, full_text=self._full_text)

    def _fetch(self, state: Mapping[str, Any]) -> tuple[str, Response, Document] | None:
        """None if the feed has not changed."""
        url = state.get("url", self.spec)
        conditions = state["conditions"] if state.get("full_text") == self._full_text else {}
        response = self._get(url, conditions)
        if response.status == 304 and conditions:
            return None
        if url != self.spec and isinstance(response.error(), MissingError):
            # The feed that was discovered has gone; the site may advertise a new one.
            return self._fetch({})
        if document := read_feed(response.checked()):
            return url, response, document
        return self._discover(response)

    def _discover(self, page: Response) -> tuple[str, Response, Document]:
        failure = ""
        for url in feed_candidates(page):
            try:
                with suppress(MissingError):
                    response = self._get(url).checked()
                    if document := read_feed(response):
                        return url, response, document
            except SourceError as error:
                if error.retry_after is not None:
                    raise
                failure = f" that works ({error})"
        raise SourceError(f"the page at {page.host} is not a feed and links to none{failure}")

    def _fetch_article(self, post: PostRecord, problems: list[Problem]) -> bool:
        """Replace a teaser with the article. True if this item need not be fetched again."""
        if post.url is None or post.is_discussion or len(post.text.split()) >= TEASER_WORDS:
            return False
        try:
            text = article_text(self._http.get(post.url, named=self.spec).checked())
        except SourceError as error:
            problems.append(Problem(post.url, f"kept as a teaser: {error}", skipped=False))
            return error.retry_after is None
        if len(text) > len(post.text):
            post.text, post.html = text, None
        return True

    def _get(self, url: str, conditions: Mapping[str, str] | None = None) -> Response:
        headers = {"Accept": _ACCEPT, **(conditions or {})}
        return self._http.get(url, named=self.spec, headers=headers)


def _conditions(response: Response) -> dict[str, str]:
    return {
        condition: value
        for validator, condition in _CONDITIONS.items()
        if (value := response.headers.get(validator, "")) and value.isprintable()
    }
