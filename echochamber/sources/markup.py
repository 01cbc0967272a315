"""Foreign HTML, as safe HTML and as plain text."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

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
_KEPT = _PARAGRAPHS | _LINES | _CELLS | _INLINE | {"dl", "thead", "tbody"}
_ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}}
_HIDDEN = {"script", "style", "template", "title", "iframe", "noscript", "noembed", "noframes"}
_BARE_TAG = re.compile(r"<(/?)(\w+)>")
_PREFORMATTED = re.compile(r"(<pre>.*?</pre>)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,30};")
_FORMATTING = "a|b|i|u|em|strong|span|font|code|cite|sub|sup|small"
_FORMATTED = re.compile(rf"<({_FORMATTING})(?: [^<>]*)?>([^\s<][^<]*)</\1>", re.IGNORECASE)
_ELEMENTS = "|".join([*_KEPT, *_HIDDEN, _FORMATTING, "article", "section", "center", "html"])
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_ELEMENTS})>"
    r"""|<(?:p|br|hr|li) ?/?>|<\w+\s+[\w:-]+=[^<>]+>|<!--""",
    re.IGNORECASE,
)

# In order of preference. Where a script loads the picture later, `src` is only a stand-in.
_PICTURE_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-srcset", "data-lazy-srcset"),
    *("src", "srcset"),
)
_NOSCRIPT = re.compile(r"<noscript\b.*?(?:</noscript>|\Z)", re.DOTALL | re.IGNORECASE)
_WRITTEN_IMAGE = re.compile(r"<img\b[^<>]*>", re.IGNORECASE)
_IMAGE = re.compile(r'<img((?: [\w-]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')
_STAND_IN = re.compile(r"^data:|/(?:blank|spacer|pixel|placeholder|transparent|1x1)\.\w+$")
_DECORATION = re.compile(r"emoji|smil(?:ey|ies)|gravatar|feedburner\.com/~")


@dataclass(frozen=True)
class Body:
    value: str
    is_html: bool = False


def guess_body(value: str) -> Body:
    """For a field that may hold either text or HTML. A `<` alone does not make it HTML."""
    return Body(value, is_html=True) if _SIGN_OF_HTML.search(value) else Body(unescaped(value))


def guess_title(value: str) -> str:
    """A tag in a title is usually its subject, so only formatting around words is taken out."""
    value = _FORMATTED.sub(r"\2", _FORMATTED.sub(r"\2", value))
    return unescaped(value)


def unescaped(text: str) -> str:
    """Only whole entities are decoded, so that `?a=1&copy=2` stays as it is."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def safe_html(markup: str, base: str, resolve: Callable[[str, str], str | None] = web_url) -> str:
    """Only formatting, links and images are left, with every address absolute http(s)."""

    def absolute(_tag: str, attribute: str, value: str) -> str | None:
        return resolve(value, base) if attribute in ("href", "src") else value

    return nh3.clean(
        _with_real_pictures(_within_limits(markup)),
        tags=_KEPT,
        clean_content_tags=_HIDDEN,
        attributes={"*": set(), **_ATTRIBUTES},
        attribute_filter=absolute,
        link_rel="noopener noreferrer nofollow",
    ).strip()


def first_picture(safe: str) -> str | None:
    """In what `safe_html` returned."""
    sources = (dict(_ATTRIBUTE.findall(found)).get("src") for found in _IMAGE.findall(safe))
    return next(
        (html.unescape(one) for one in sources if one and not _DECORATION.search(one)), None
    )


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
        part if part.startswith("<pre>") else " ".join(part.split())
        for part in _PREFORMATTED.split(skeleton)
    )
    lines = html.unescape(_BARE_TAG.sub(_break, flowed)).split("\n")
    return clean(re.sub("\n\n\n+", "\n\n", "\n".join(map(str.strip, lines))))


def _with_real_pictures(markup: str) -> str:
    """Each picture once, with its address in `src`, and without stand-ins and tracking pixels."""
    if not _WRITTEN_IMAGE.search(markup):
        return markup
    last = ""

    def rewrite(image: re.Match[str]) -> str:
        nonlocal last
        given = dict(_ATTRIBUTE.findall(image[1]))
        sources = (
            value.split()[0].rstrip(",") if name.endswith("srcset") else value
            for name in _PICTURE_SOURCES
            if (value := given.get(name, "").strip())
        )
        source = next((one for one in sources if not _STAND_IN.search(one)), last)
        is_pixel = given.get("width") in ("0", "1") and source == given.get("src")
        if source == last or is_pixel:
            return ""
        last = source
        return f'<img src="{source}"' + (f' alt="{given["alt"]}">' if "alt" in given else ">")

    well_formed = nh3.clean(
        _NOSCRIPT.sub(lambda fallback: "".join(_WRITTEN_IMAGE.findall(fallback[0])), markup),
        tags=_KEPT,
        clean_content_tags=_HIDDEN,
        attributes={"*": set(), "a": {"href"}, "img": {"alt", "width", *_PICTURE_SOURCES}},
    )
    return _IMAGE.sub(rewrite, well_formed)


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
