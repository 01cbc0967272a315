"""Subscription lists, in and out."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree import ElementTree

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.identity import canonical_url
from echochamber.sources.records import Problem
from echochamber.sources.specs import canonical_spec
from echochamber.sources.streams import guess_encoding
from echochamber.sources.values import as_line, excerpt

LARGEST_OPML = 5_000_000


@dataclass(frozen=True, slots=True)
class FeedLink:
    url: str
    """A SOURCE: a feed's address or, in our own exports, also one such as `hn:top`."""
    title: str


def read_opml(data: bytes) -> tuple[list[FeedLink], list[Problem]]:
    """The distinct feeds at any depth, even if the XML is not well-formed. Nothing is fetched."""
    import listparser

    if len(data) > LARGEST_OPML:
        raise TooLargeError(f"an OPML file may have at most {LARGEST_OPML:,} bytes")
    text = data.decode(guess_encoding(data, "the OPML file"), "replace")
    # listparser ignores the encoding that a file declares, so it is given none to get wrong.
    parsed = listparser.parse(text.encode("ascii", "xmlcharrefreplace"))
    if not (parsed.version or parsed.feeds):
        raise InputError("this is not an OPML file: it has no <opml> element")
    links: dict[str, FeedLink] = {}
    problems = [
        Problem(excerpt(entry.title or entry.url), "it has no feed address (xmlUrl)")
        for entry in parsed.opportunities + parsed.lists
    ]
    for entry in parsed.feeds:
        try:
            link = FeedLink(canonical_spec(entry.url), as_line(entry.title, "title"))
        except InputError as error:
            problems.append(Problem(excerpt(entry.title or "untitled"), str(error).split(";")[0]))
        else:
            links.setdefault(canonical_url(link.url), link)
    if "</opml" not in text.lower():
        problems.append(Problem("end of file", "it is cut short, so feeds may be missing"))
    return list(links.values()), problems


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
