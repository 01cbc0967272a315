"""Reddit's dump files and saved pages, translated into the import record."""

import re
from collections.abc import Mapping
from typing import Any

from echochamber.sources.comment_trees import DELETED, read_comment, walk
from echochamber.sources.records import LooseComment
from echochamber.sources.values import as_flag, as_id, as_text

_PERMALINK = re.compile(r"(?:https?://(?:\w+\.)?reddit\.com)?(/r/([^/]+)/comments/.*)")
_REPLACED = ("selftext", "permalink", "url", "domain", "created")


def unwrap(record: Any) -> list[dict[str, Any]] | None:
    """The posts and comments in a saved listing or thread, or None for any other record."""
    match record:
        case {"json": {"data": {"things": list(things)}}}:
            roots = things
        case {"kind": "Listing" | "t1" | "t3", "data": dict()}:
            roots = [record]
        case _:
            return None
    found = []
    for thing in walk(roots, _inner_things):
        match thing:
            case {"kind": "t1" | "t3", "data": dict(fields)}:
                found.append(fields)
    return found


def is_comment(fields: Mapping[str, Any]) -> bool:
    return "body" in fields and str(fields.get("link_id")).startswith("t3_")


def is_post(fields: Mapping[str, Any]) -> bool:
    return "title" in fields and "selftext" in fields and _thread(fields) is not None


def loose_comment(fields: Mapping[str, Any]) -> LooseComment:
    parent = as_id(fields.get("parent_id"), "parent_id") or ""
    comment = {
        "id": fields.get("id"),
        "parent_id": parent[3:] if parent.startswith("t1_") else None,
        "author": fields.get("author"),
        "text": _unescape(fields["body"]),
        "points": fields.get("score"),
    }
    return LooseComment(as_text(fields["link_id"], "link_id")[3:], read_comment(comment))


def post_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Rendered HTML, previews and award lists are left out: they outweigh the post many times."""
    path, subreddit = _thread(fields) or ("", "")
    text, link = _unescape(fields["selftext"]), _unescape(fields.get("url"))
    is_link_post = "://" in link and not as_flag(fields.get("is_self")) and path not in link
    plain = {
        key: value
        for key, value in fields.items()
        if key == "comments"
        or not (isinstance(value, dict | list) or key.endswith("_html") or key in _REPLACED)
    }
    return {
        "text": "" if text in DELETED else text,
        "outlet": f"reddit.com/r/{subreddit.lower()}",
        "created_utc": fields.get("created"),
        **plain,
        "title": _unescape(fields["title"]),
        "author": None if fields.get("author") in DELETED else fields.get("author"),
        "url": f"https://www.reddit.com{path}",
        "link_url": link if is_link_post else None,
    }


def _inner_things(thing: Any) -> list[Any]:
    match thing:
        case {"kind": "Listing", "data": {"children": list(children)}}:
            return children
        case {"kind": "t1", "data": {"replies": dict(listing)}}:
            return [listing]
    return []


def _thread(fields: Mapping[str, Any]) -> tuple[str, str] | None:
    """The path of a post's own page, and its subreddit."""
    if permalink := _PERMALINK.fullmatch(str(fields.get("permalink"))):
        return permalink[1], permalink[2]
    if (subreddit := fields.get("subreddit")) and fields.get("id"):
        return f"/r/{subreddit}/comments/{fields['id']}/", str(subreddit)
    return None


def _unescape(value: Any) -> str:
    """Reddit escapes these three and no others, so `html.unescape` would alter what users typed."""
    return as_text(value, "text").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
