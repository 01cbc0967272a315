"""Subscription lists, in and out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree import ElementTree

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.addresses import canonical_url
from echochamber.sources.encodings import decode
from echochamber.sources.markup import unescaped
from echochamber.sources.records import Problem
from echochamber.sources.secrets import public_title
from echochamber.sources.specs import canonical_spec
from echochamber.sources.values import as_line, excerpt

LARGEST_OPML = 5_000_000

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<outline\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class FeedLink:
    url: str
    """A SOURCE: a feed's address or, in our own exports, also one such as `hn:top`."""
    title: str


def read_opml(data: bytes) -> tuple[list[FeedLink], list[Problem]]:
    """The distinct feeds at any depth, even if the XML is not well-formed. Nothing is fetched."""
    if len(data) > LARGEST_OPML:
        raise TooLargeError(f"an OPML file may have at most {LARGEST_OPML:,} bytes")
    text = _COMMENT.sub("", decode(data))
    if "<opml" not in text.lower():
        raise InputError("this is not an OPML file: it has no <opml> element")
    links: dict[str, FeedLink] = {}
    problems = []
    for outline in map(_attributes, _OUTLINE.split(text)[1:]):
        title = outline.get("text") or outline.get("title", "")
        try:
            if address := outline.get("xmlurl"):
                url = canonical_spec(address)
                links.setdefault(canonical_url(url), FeedLink(url, public_title(title, url) or ""))
            elif outline.keys() & {"xmlurl", "htmlurl", "url"} or outline.get("type") == "rss":
                raise InputError("it has no feed address (xmlUrl)")
        except InputError as error:
            problems.append(Problem(excerpt(title or "untitled"), str(error)))
    if "</opml" not in text.lower():
        problems.append(Problem("end of file", "it is cut short, so feeds may be missing"))
    return list(links.values()), problems


def _attributes(outline: str) -> dict[str, str]:
    """Real exports have bare `&`, and HTML with quotes inside attributes, where parsers give up."""
    attributes: dict[str, str] = {}
    for name, _, value in _ATTRIBUTE.findall(outline):
        attributes.setdefault(name.lower(), as_line(unescaped(value), name))
    return attributes


def write_opml(links: Iterable[FeedLink]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Echochamber"
    body = ElementTree.SubElement(root, "body")
    for link in links:
        # XML has no way to write a control character.
        title = "".join(filter(str.isprintable, " ".join(link.title.split()))) or link.url
        ElementTree.SubElement(
            body, "outline", type="rss", text=title, title=title, xmlUrl=link.url
        )
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"
