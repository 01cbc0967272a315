"""Hacker News, through its Algolia search API."""

import time
from typing import Any
from urllib.parse import quote

from echochamber.sources.comment_trees import walk
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.markup import plain_text
from echochamber.sources.records import PostRecord
from echochamber.sources.remote.forums import Forum

_PAGE_HITS = 100
_REACHABLE_HITS = 1_000
_WEEK = 7 * 86_400


class HackerNews(Forum):
    service = "Hacker News"
    most_posts = (_REACHABLE_HITS,)

    def __init__(self, spec: str, http: HttpClient, api_url: str) -> None:
        self._words = spec.partition("/")[2]
        super().__init__(spec, f"Hacker News: {self._words or 'top of the week'}", http)
        self._api_url = api_url

    def _page(self, number: int) -> list[dict[str, Any]]:
        if number * _PAGE_HITS >= _REACHABLE_HITS:
            return []
        # With no words to match, the search ranks by points.
        this_week = {"numericFilters": f"created_at_i>{int(time.time()) - _WEEK}"}
        choice = {"query": self._words} if self._words else this_week
        found = self._get("search", tags="story", page=number, hitsPerPage=_PAGE_HITS, **choice)
        return [_record(hit) for hit in found["hits"]]

    def _thread(self, post: PostRecord) -> list[dict[str, Any]]:
        story = self._get(f"items/{quote(post.external_id or '', safe='')}")
        comments = []
        for node in walk([story], _replies):
            # Deleted comments can lack a parent_id, so the tree's shape supplies it.
            comments += [
                {
                    "id": reply.get("id"),
                    "parent_id": node.get("id"),
                    "author": reply.get("author"),
                    "text": plain_text(reply.get("text")),
                }
                for reply in _replies(node)
            ]
        return comments

    def _get(self, route: str, **params: str | int) -> Any:
        url = f"{self._api_url}/{route}"
        return self._http.get(url, named=self._api_url, params=params).checked().json()


def _replies(node: dict[str, Any]) -> list[dict[str, Any]]:
    return node.get("children") or []


def _record(hit: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": hit["objectID"],
        "title": hit.get("title"),
        "text": plain_text(hit.get("story_text")),
        "url": f"https://news.ycombinator.com/item?id={hit['objectID']}",
        "link_url": hit.get("url"),
        "author": hit.get("author"),
        "published_at": hit.get("created_at_i"),
        "points": hit.get("points"),
        "comment_count": hit.get("num_comments"),
    }
