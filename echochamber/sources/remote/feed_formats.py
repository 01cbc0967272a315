"""RSS, Atom and JSON Feed documents, as posts that have no lasting identity yet."""

import html
import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import feedparser

from echochamber.errors import InputError
from echochamber.sources.addresses import outlet_of, web_url
from echochamber.sources.dates import date_or_none
from echochamber.sources.fetching.responses import Response, expecting_replies_of
from echochamber.sources.fields import parse_record
from echochamber.sources.markup import plain_text, safe_html
from echochamber.sources.records import PostRecord, Problem
from echochamber.sources.values import as_line

MOST_ENTRIES = 1_000


@dataclass
class Entry:
    guid: str
    post: PostRecord


@dataclass
class Document:
    title: str
    entries: list[Entry]
    problems: list[Problem]


def read_feed(response: Response) -> Document | None:
    """None if the reply is not a feed."""
    with expecting_replies_of("a feed"):
        match response.json():
            case {"version": str(version), "items": list(items)} as feed if "jsonfeed" in version:
                title, home = feed.get("title"), feed.get("home_page_url")
                return _document(response.url, title, home, items, _json_fields)
        parsed = feedparser.parse(
            # Given bytes that name a local file, feedparser would open that file.
            io.BytesIO(response.body),
            response_headers={"content-type": response.headers.get("content-type", "text/xml")},
            # nh3 does both, and its parser is the one that browsers follow.
            sanitize_html=False,
            resolve_relative_uris=False,
        )
        if not parsed.get("version"):
            return None
        title, home = _plain(parsed.feed.get("title_detail")), parsed.feed.get("link")
        return _document(response.url, title, home, parsed.entries, _xml_fields)


def _document(
    url: str, title: Any, home: Any, items: Sequence[Any], fields_of: Callable[[Any], Any]
) -> Document:
    document = Document(as_line(title, "a feed's title")[:200], [], [])
    outlet = outlet_of(web_url(str(home or ""), url) or url)
    for number, item in enumerate(items[:MOST_ENTRIES], 1):
        try:
            if not isinstance(item, dict):
                raise InputError("an item must be an object")
            entry = _entry(fields_of(item), url)
        except InputError as error:
            document.problems.append(Problem(f"item {number}", str(error)))
        else:
            entry.post.outlet = entry.post.outlet or outlet
            document.entries.append(entry)
    if len(items) > MOST_ENTRIES:
        cause = f"only the first {MOST_ENTRIES:,} of its {len(items):,} items are read"
        document.problems.append(Problem("feed", cause))
    return document


def _entry(fields: dict[str, Any], feed_url: str) -> Entry:
    guid, markup, base = fields.pop("guid"), fields.pop("html"), fields.pop("base", "")
    for name in ("url", "image_url"):
        fields[name] = web_url(as_line(fields[name], name), feed_url)
    safe = safe_html(markup, web_url(base, feed_url) or fields["url"] or feed_url) if markup else ""
    post = parse_record(fields | {"text": fields["text"] or plain_text(safe)})
    post.html = safe or None
    return Entry(as_line(guid, "id"), post)


def _json_fields(item: dict[str, Any]) -> dict[str, Any]:
    markup = item.get("content_html")
    return {
        "guid": item.get("id"),
        "title": item.get("title"),
        "html": markup,
        "text": item.get("content_text") or (None if markup else item.get("summary")),
        "url": item.get("url") or item.get("external_url"),
        "image_url": item.get("image") or item.get("banner_image"),
        "author": item.get("authors") or item.get("author"),
        "published_at": date_or_none(item.get("date_published") or item.get("date_modified")),
    }


def _xml_fields(item: Any) -> dict[str, Any]:
    bodies = [*item.get("content", ()), item.get("summary_detail") or {}]
    body = max(bodies, key=lambda body: len(body.get("value", "")))
    is_html = "html" in body.get("type", "")
    link = item.get("feedburner_origlink") or item.get("link")
    if item.get("guidislink") and not str(link).startswith(("http", "/")):
        # feedparser takes any guid for a link unless the feed says otherwise.
        link = None
    return {
        "guid": item.get("id"),
        "title": _plain(item.get("title_detail")),
        "html": body.get("value") if is_html else None,
        "base": body.get("base") or "",
        "text": None if is_html else body.get("value"),
        "url": link,
        "image_url": _picture(item),
        "author": html.unescape(item.get("author", "")),
        "published_at": _date(item),
    }


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    return plain_text(detail["value"]) if "html" in detail["type"] else detail["value"]


def _picture(item: Any) -> str | None:
    attached = [*item.get("media_content", ()), *item.get("enclosures", ())]
    pictures = [
        *(media for media in attached if "image" in media.get("type", media.get("medium", ""))),
        *item.get("media_thumbnail", ()),
    ]
    return pictures[0].get("url") or pictures[0].get("href") if pictures else None


def _date(item: Any) -> datetime | None:
    for name in ("published", "updated"):
        if name in item:
            with suppress(TypeError, ValueError, OverflowError):
                year, month, day, hour, minute, second = item[f"{name}_parsed"][:6]
                return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
            if moment := date_or_none(item[name]):
                return moment
    return None
