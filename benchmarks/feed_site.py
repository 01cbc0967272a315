"""Feeds of real articles, served on loopback with no ETag or Last-Modified header."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Article = dict[str, Any]

_FIRST_DATE = datetime.now(UTC).replace(microsecond=0) - timedelta(days=3)
_OPENING_PARAGRAPHS = 2


def write_feed(number: int, articles: Sequence[Article], built: datetime) -> bytes:
    """Newest first. Half are RSS and half Atom, and half of each carry whole articles."""
    site, is_rss, is_whole = f"https://www.paper{number}.example", number % 2, number % 4 < 2
    items = []
    for place, article in enumerate(articles):
        link, date = f"{site}/news/{place}", _FIRST_DATE + timedelta(hours=place, seconds=number)
        paragraphs = list(filter(None, map(str.strip, article["text"].split("\n"))))
        body = _html(paragraphs if is_whole else paragraphs[:_OPENING_PARAGRAPHS], link)
        write_item = _rss_item if is_rss else _atom_entry
        items.append(write_item(escape(article["title"]), link, date, paragraphs[0][:300], body))
    write = _rss if is_rss else _atom
    document = write(f"Paper {number}", site, built, "\n".join(reversed(items)))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}'.encode()


@contextmanager
def serving_pages(pages: dict[str, bytes]) -> Iterator[str]:
    """Yields its address. The caller may change `pages` meanwhile."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "application/xml; charset=utf-8")
            self.send_header("Content-Length", str(len(pages[self.path])))
            self.end_headers()
            self.wfile.write(pages[self.path])

        def log_message(self, *_arguments: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        # A connection that finds the queue full is tried again only after a second.
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _html(paragraphs: Sequence[str], link: str) -> str:
    picture = f'<figure><img src="{link}.jpg" width="800" alt=""/></figure>'
    text = "\n".join(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)
    return f'{picture}{text}<p>Read <a href="{link}?utm_source=feed">more</a>.</p>'


def _rss(title: str, site: str, built: datetime, items: str) -> str:
    return f"""<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
  xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<title>{title}</title><link>{site}/</link><description>News</description>
<lastBuildDate>{format_datetime(built)}</lastBuildDate>
{items}
</channel></rss>"""


def _rss_item(title: str, link: str, date: datetime, summary: str, body: str) -> str:
    return f"""<item>
  <title>{title}</title><link>{link}</link><guid isPermaLink="true">{link}</guid>
  <dc:creator><![CDATA[News desk]]></dc:creator><category>Politics</category>
  <pubDate>{format_datetime(date)}</pubDate>
  <description>{escape(summary)}</description>
  <content:encoded><![CDATA[{body}]]></content:encoded>
</item>"""


def _atom(title: str, site: str, built: datetime, entries: str) -> str:
    return f"""<feed xmlns="http://www.w3.org/2005/Atom">
<title>{title}</title><link href="{site}/"/><id>{site}/</id>
<updated>{built.isoformat()}</updated>
{entries}
</feed>"""


def _atom_entry(title: str, link: str, date: datetime, summary: str, body: str) -> str:
    return f"""<entry>
  <title>{title}</title><link rel="alternate" href="{link}"/><id>{link}</id>
  <author><name>News desk</name></author><category term="Politics"/>
  <published>{date.isoformat()}</published><updated>{date.isoformat()}</updated>
  <summary>{escape(summary)}</summary>
  <content type="html">{escape(body)}</content>
</entry>"""
