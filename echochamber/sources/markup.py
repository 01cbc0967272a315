"""Foreign HTML, as safe HTML and as plain text."""

import html
import re

import nh3

from echochamber.errors import TooLargeError
from echochamber.sources.addresses import web_url
from echochamber.sources.values import as_text, clean

LONGEST_MARKUP = 2_000_000
MOST_TAGS = 30_000
"""Parsing takes time in the square of the nesting depth, which this bounds."""

_PARAGRAPHS = {"p", "div", "blockquote", "pre", "figure", "figcaption", "table", "ul", "ol", "hr"}
_PARAGRAPHS |= {f"h{level}" for level in range(1, 7)}
_LINES = {"br", "li", "tr", "dt", "dd"}
_CELLS = {"td", "th"}
_INLINE = {"a", "img", "b", "strong", "i", "em", "code", "sub", "sup", "s", "del", "q", "cite"}
_ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}}
_HIDDEN = {"script", "style", "template", "title"}
_BARE_TAG = re.compile(r"<(/?)(\w+)>")
_PREFORMATTED = re.compile(r"(<pre>.*?</pre>)", re.DOTALL)


def safe_html(markup: str, base: str) -> str:
    """Only formatting, links and images are left, with every address absolute http(s)."""

    def absolute(_tag: str, attribute: str, value: str) -> str | None:
        return web_url(value, base) if attribute in ("href", "src") else value

    return nh3.clean(
        _within_limits(markup),
        tags=_PARAGRAPHS | _LINES | _CELLS | _INLINE | {"dl", "thead", "tbody"},
        clean_content_tags=_HIDDEN,
        attributes={"*": set(), **_ATTRIBUTES},
        attribute_filter=absolute,
        link_rel="noopener noreferrer nofollow",
    ).strip()


def plain_text(markup: str | None) -> str:
    """The words, with a blank line between paragraphs."""
    # What nh3 leaves is well-formed and has no attributes, so a pattern can take it apart.
    skeleton = nh3.clean(
        _within_limits(markup),
        tags=_PARAGRAPHS | _LINES | _CELLS,
        clean_content_tags=_HIDDEN,
        attributes={"*": set()},
    )
    flowed = "".join(
        part if part.startswith("<pre>") else re.sub(r"\s+", " ", part)
        for part in _PREFORMATTED.split(skeleton)
    )
    lines = html.unescape(_BARE_TAG.sub(_break, flowed)).split("\n")
    return clean(re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in lines)))


def _within_limits(markup: str | None) -> str:
    markup = as_text(markup, "the HTML", LONGEST_MARKUP)
    if markup.count("<") > MOST_TAGS:
        raise TooLargeError(f"the HTML has more than {MOST_TAGS:,} tags")
    return markup


def _break(tag: re.Match[str]) -> str:
    closing, name = tag.groups()
    if name in _PARAGRAPHS:
        return "\n\n"
    if closing:
        return ""
    return "\n" if name in _LINES else " "
