"""The memory of an idle server that has grown from 200 to 5,000 articles."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.feed_site import serving_pages, write_feed
from benchmarks.harness import Client, print_table, read_records, serving

SIZES = (200, 400, 800, 1600, 3200, 5000)
ITEMS = 40
_PAGES = (
    "/",
    "/today",
    "/unread",
    "/bubble",
    "/outlets",
    "/search?q=border+wall",
    "/api/v1/map",
    "/api/v1/stories",
)
_QUESTION = "question=Should+taxes+rise%3F"
_QUIET_SECONDS = 8


def run(data: Path, work: Path) -> None:
    articles = [one for one in read_records(data / "news/allsides.jsonl.xz") if one["text"].strip()]
    feeds = [articles[start : start + ITEMS] for start in range(0, SIZES[-1], ITEMS)]
    pages = {f"/{n}/feed.xml": write_feed(n, one, datetime.now(UTC)) for n, one in enumerate(feeds)}
    rows = []
    with (
        tempfile.TemporaryDirectory(dir=work) as scratch,
        serving_pages(pages) as site,
        serving(Path(scratch), ECHOCHAMBER_RUN_JOBS="true", NO_PROXY="127.0.0.1") as server,
    ):
        token = server.call("POST", "/sessions")["token"]
        server.call("PATCH", "/preferences", {"map_view": "topics"}, token)
        for before, size in pairwise((0, *SIZES)):
            for path in list(pages)[before // ITEMS : size // ITEMS]:
                server.call("POST", "/sources", {"source": site + path})
            peak = max(_until_idle(server, Path(scratch)))
            _read(server, token, size)
            peak = max(peak, *_until_idle(server, Path(scratch)))
            if server.call("GET", "/map", token=token)["pending"]:
                raise SystemExit("The Topics view was not laid out")
            *_, idle = _until_idle(server, Path(scratch))
            rows.append((f"{size:,}", f"{idle:.0f} MB", f"{peak:.0f} MB"))
        done = _query(Path(scratch), "SELECT kind, status, count(*) FROM jobs GROUP BY 1, 2")
    print(f"Jobs: {', '.join(f'{count} {kind} {status}' for kind, status, count in done)}.\n")
    print_table(("Articles", "Idle", "Peak while jobs ran"), rows)


def _read(server: Client, token: str, size: int) -> None:
    """Opens posts and their panels, which loads the models, and asks for the Topics view."""
    as_reader = {"Authorization": f"Bearer {token}"}
    for post_id in range(size - 10, size):
        server.call("POST", "/visits", {"post_id": post_id}, token)
        server.send("GET", f"/posts/{post_id}", **as_reader)
        for query in (_QUESTION, f"{_QUESTION}&thorough"):
            server.send("GET", f"/posts/{post_id}/panels?{query}", **as_reader)
    for path in _PAGES:
        server.send("GET", path, **as_reader)


def _until_idle(server: Client, folder: Path) -> Iterator[float]:
    """The memory held, ten times a second, until no job has been due for a while."""
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < _QUIET_SECONDS:
        if _query(folder, "SELECT 1 FROM jobs WHERE status IN ('queued', 'running')"):
            last_busy = time.monotonic()
        yield _held(server.pid)
        time.sleep(0.1)


def _held(pid: int) -> float:
    """Resident MB of a process and all its descendants, with shared pages counted in each."""
    server, held = psutil.Process(pid), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            held += process.memory_info().rss
    return held / 2**20


def _query(folder: Path, query: str) -> list[tuple]:
    with closing(sqlite3.connect(folder / "echochamber.db")) as connection:
        return connection.execute(query).fetchall()
