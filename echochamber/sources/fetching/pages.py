"""What is taken from a web page: the feeds that it advertises, and its article."""

from echochamber.errors import SourceError
from echochamber.sources.addresses import web_url
from echochamber.sources.fetching.responses import Response
from echochamber.sources.markup import LONGEST_MARKUP
from echochamber.sources.values import clean

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_USUAL_FEED_PATHS = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_MOST_ADVERTISED = 4


def feed_candidates(page: Response) -> list[str]:
    """The feeds that a page advertises or, if there are none, where sites usually keep one."""
    from lxml import html

    try:
        root = html.document_fromstring(page.body[:LONGEST_MARKUP])
    except html.etree.ParserError:
        return []
    base = web_url(root.xpath("string(//base/@href)"), page.url) or page.url

    def advertised(*types: str) -> list[str]:
        found = [
            link.get("href", "")
            for link in root.iter("link")
            if link.get("type", "").partition(";")[0].strip().lower() in types
            and "/wp-json/" not in link.get("href", "")
        ]
        return sorted(found, key=lambda href: "comments" in href)[:_MOST_ADVERTISED]

    # JSON Feed 1.0 is advertised as plain JSON, but so is much that is no feed.
    links = advertised(*_FEED_TYPES) or [*advertised("application/json"), *_USUAL_FEED_PATHS]
    return [url for link in links if (url := web_url(link, base))]


def article_text(page: Response) -> str:
    import trafilatura

    if "html" not in page.headers.get("content-type", "html"):
        raise SourceError("the link does not lead to a web page")
    return clean(trafilatura.extract(page.body, include_comments=False) or "")
