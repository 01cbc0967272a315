"""What a reader has read, from a browser's or Google's export. Nothing is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, BinaryIO

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.addresses import web_url
from echochamber.sources.dates import parse_date, with_date_order
from echochamber.sources.files.json_rows import ENVELOPES, json_rows
from echochamber.sources.files.streams import Row, TextFile
from echochamber.sources.files.table_rows import find_header, table_rows
from echochamber.sources.records import Problem
from echochamber.sources.values import Synonyms, as_line, excerpt, means_missing

MOST_ENTRIES = 200_000
LARGEST_HISTORY = 200_000_000
"""In bytes, after decompression."""
LONGEST_TITLE = 500

_FIELDS = Synonyms(
    url="link href address uri title_url navigated_to_url",
    title="page_title name",
    visited_at="time_usec last_visit_time visit_time visit_date last_visited visited date_time "
    "date timestamp time_added add_date added created time",
)
_MARKUP = re.compile(r"\s*<(?!https?:)")
_LINK = re.compile(r"(?:https?://|\bwww\.)[^\s<>\"|]+", re.IGNORECASE)
_BARE_LINK = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:/\S*)?", re.IGNORECASE)
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?", re.IGNORECASE)
_LIST_MARKS = ' \t-–—*•|,;:"[]()<>'


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    url: str
    title: str
    visited_at: datetime | None


def read_history(file: BinaryIO, name: str) -> Iterator[HistoryEntry | Problem]:
    """Bookmarks HTML, Takeout JSON, a table with a `url` column, or a link on each line."""
    rows = _rows(TextFile(file, name, LARGEST_HISTORY))
    has_links = False
    first_problem = None
    for number, (row, day_first) in enumerate(with_date_order(rows, _date_of), 1):
        if number > MOST_ENTRIES:
            raise TooLargeError(f"a history may have at most {MOST_ENTRIES:,} entries")
        for result in [row] if isinstance(row, Problem) else _parse(row, day_first):
            has_links |= isinstance(result, HistoryEntry)
            first_problem = first_problem or result
            yield result
    if not has_links:
        raise InputError(f"{name} has no links" + (f" ({first_problem})" if first_problem else ""))


def _rows(text: TextFile) -> Iterator[Row | Problem]:
    if text.is_json:
        return json_rows(text, ("Browser History", "history", *ENVELOPES))
    if _MARKUP.match(text.head):
        return _bookmark_rows(text)
    header = find_header(text, _FIELDS.field_of)
    if "url" in map(_FIELDS.field_of, header.names):
        return table_rows(text, header)
    if text.is_table and len(header.names) > 1:
        raise InputError(f"{text.name} needs a first row that names its columns, one of them url")
    return _list_rows(text)


def _bookmark_rows(text: TextFile) -> Iterator[Row | Problem]:
    from lxml import etree

    parser = etree.HTMLPullParser(tag="a", encoding="utf-8", huge_tree=True)
    for line in text.lines():
        # Browsers never close these, so a parser would nest each bookmark inside the last.
        parser.feed(re.sub(r"(?i)<(?:dt|dd|p)>", "", line).encode(errors="replace"))
        for _, link in parser.read_events():
            yield Row(link.sourceline, {**link.attrib, "title": "".join(link.itertext())})
            link.clear()
    yield from text.remarks()


def _list_rows(text: TextFile) -> Iterator[Row | Problem]:
    """Whatever stands beside a link, as in `[title](link)` or `link | title`, is its title."""
    for number, line in enumerate(map(str.strip, text.lines()), 1):
        if match := _LINK.search(line):
            link = _without_punctuation(match[0])
            title = re.sub(r"^\d+[.)]\s", "", line.replace(link, " ")).strip(_LIST_MARKS + ".")
            yield Row(number, {"url": link, "title": title})
        elif line.strip(_LIST_MARKS) and not line.startswith("#"):
            yield Row(number, {"url": line})
    yield from text.remarks()


def _without_punctuation(link: str) -> str:
    link = link.partition("](")[0].rstrip(".,;")
    return link[:-1] if link.endswith(")") and link.count(")") > link.count("(") else link


def _fields_of(row: Row | Problem) -> dict[str, Any]:
    value = row.value if isinstance(row, Row) else {}
    return _FIELDS.values_in(value) if isinstance(value, dict) else {"url": value}


def _date_of(row: Row | Problem) -> Any:
    """Some exports put the date and the time of day in columns of their own."""
    date = _fields_of(row).get("visited_at")
    if isinstance(row, Row) and isinstance(date, str) and ":" not in date:
        clocks = (value for key, value in row.value.items() if "time" in key.lower())
        return " ".join([date, *[c for c in clocks if _CLOCK.fullmatch(str(c).strip())][:1]])
    return date


def _parse(row: Row, day_first: bool | None) -> Iterator[HistoryEntry | Problem]:
    fields = _fields_of(row)
    try:
        link = as_line(fields.get("url"), "the link")
        title = as_line(fields.get("title"), "the title")[:LONGEST_TITLE]
    except InputError as error:
        yield Problem(row.where, str(error))
        return
    url = web_url(f"https://{link}" if _BARE_LINK.fullmatch(link) else link)
    if url is None:
        yield Problem(row.where, f"{excerpt(link)} is not an http(s) link")
        return
    if "titleUrl" in row.value:
        # Google's activity files put a verb before each title.
        title = re.sub(r"^(?:Watched|Visited|Viewed) ", "", title)
    date = _date_of(row)
    try:
        visited_at = (
            None if means_missing(date) or date in (0, "0") else parse_date(date, day_first)
        )
    except InputError as error:
        visited_at = None
        yield Problem(row.where, f"kept without its date: {error}", skipped=False)
    yield HistoryEntry(url, title, visited_at)
