"""Exports from read-later services and blogs, which hold each article as HTML."""

import re
from collections.abc import Mapping
from typing import Any

from echochamber.errors import TooLargeError
from echochamber.sources.fields import FIELDS
from echochamber.sources.markup import plain_text, safe_html
from echochamber.sources.records import PostRecord
from echochamber.sources.values import fold_name

_MAY_HOLD_HTML = frozenset({"content", "body", "article", "description", "summary", "excerpt"})
_OPENS_A_BLOCK = re.compile(
    r"<(?:!doctype|!--|html|body|article|section|header|main|div|p|h[1-6]|figure|img|[ou]l|table"
    r"|blockquote)[\s>]",
    re.IGNORECASE,
)
_ENDS_IN_A_TAG = re.compile(r"(?:</\w+|--|/|<(?:img|br|hr)\b[^<>]*)>\Z", re.IGNORECASE)


def convert_html(post: PostRecord, fields: Mapping[str, Any]) -> str | None:
    """Turn a text that is HTML into words and safe HTML. Returns why not, if that fails."""
    if not _is_html(post.text, fields):
        return None
    try:
        text, html = plain_text(post.text), safe_html(post.text, post.url or "")
    except TooLargeError as error:
        return f"kept with its markup: {error}"
    if text or post.title:
        post.text, post.html = text, html
    return None


def _is_html(text: str, fields: Mapping[str, Any]) -> bool:
    """Words that only mention a tag are plain text, and so is any field called `text`."""
    is_wallabags = "is_archived" in fields and "is_starred" in fields
    if not (text and (is_wallabags or text[0] == "<")):
        return False
    if fold_name(FIELDS.keys_in(fields).get("text", "")) not in _MAY_HOLD_HTML:
        return False
    if _OPENS_A_BLOCK.match(text) and _ENDS_IN_A_TAG.search(text[-2_000:]):
        return True
    return is_wallabags and re.search(r"</\w+>|<(?:br|img)\b", text) is not None
