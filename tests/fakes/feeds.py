"""A web site with feeds and pages, which honours conditional requests."""

import zlib
from xml.sax.saxutils import escape, quoteattr

from tests.fakes.server import FakeServer, Reply


class FakeSite(FakeServer):
    """`pages` maps a path to its text or bytes, and may be changed between requests."""

    def __init__(self, pages=None, *, routes=None):
        super().__init__(routes)
        self.pages = dict(pages or {})

    def answer(self, request):
        if request.path not in self.pages:
            return super().answer(request)
        page = self.pages[request.path]
        body = page.encode() if isinstance(page, str) else page
        etag = f'"{zlib.crc32(body)}"'
        if request.headers["If-None-Match"] == etag:
            return Reply(status=304)
        kind = "text/html" if b"<html" in body[:200] else "application/xml"
        return Reply(body, headers={"ETag": etag, "Content-Type": kind})


def rss(*items, title="The Daily Example"):
    """Each item maps element names (`title`, `link`, `guid`, `description`, `pubDate`) to text."""
    body = "".join(f"<item>{_elements(item)}</item>" for item in items)
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{body}</channel></rss>'


def channel(*items, head=""):
    """An RSS document from its items' own XML."""
    namespaces = (
        'xmlns:m="http://search.yahoo.com/mrss/" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
    )
    body = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {namespaces}><channel><title>T</title>{head}{body}</channel></rss>'


def atom(*entries, title="The Daily Example"):
    """Each entry maps element names (`id`, `title`, `link`, `summary`, `updated`) to text."""
    body = ""
    for entry in map(dict, entries):
        link = f"<link href={quoteattr(entry.pop('link'))}/>" if "link" in entry else ""
        body += f"<entry>{link}{_elements(entry)}</entry>"
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{escape(title)}</title>{body}</feed>'


def _elements(fields):
    return "".join(f"<{name}>{escape(text)}</{name}>" for name, text in fields.items())
