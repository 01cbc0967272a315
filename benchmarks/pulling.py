"""Pulling 200 feeds of 40 items, beside lemon24's `reader` with 8 workers and its search index."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.feed_site import serving_pages, write_feed
from benchmarks.harness import ECHOCHAMBER, environment, print_table, read_records

FEEDS, ITEMS, ROUNDS = 200, 40, 3
# For each pull in turn: how many items every feed has, and how much later it was built.
STEPS = {
    "First pull": (ITEMS, 0),
    "Again, unchanged": (ITEMS, 0),
    "Again, with a new build date": (ITEMS, 1),
    "Again, with one new item in each feed": (ITEMS + 1, 2),
}
_READER_ADDS = """
import sys, reader
with reader.make_reader(sys.argv[1]) as library:
    for url in sys.argv[2:]:
        library.add_feed(url)
"""
_READER_PULLS = """
import sys, reader
with reader.make_reader(sys.argv[1]) as library:
    library.update_feeds(workers=8, scheduled=False)
    library.update_search()
"""


def run(data: Path, work: Path) -> None:
    articles = [one for one in read_records(data / "news/allsides.jsonl.xz") if one["text"].strip()]
    now, pages = datetime.now(UTC), {}
    seconds: defaultdict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    with serving_pages(pages) as address:
        urls = [f"{address}/{number}/feed.xml" for number in range(FEEDS)]
        for round_number in range(ROUNDS):
            with tempfile.TemporaryDirectory(dir=work) as scratch:
                folder, rival = Path(scratch), Path(scratch, "reader.db")
                _time([ECHOCHAMBER, "sources", "add", *urls], folder)
                _time([sys.executable, "-c", _READER_ADDS, rival, *urls], folder)
                commands = [
                    ("ours", [ECHOCHAMBER, "pull"]),
                    ("reader", [sys.executable, "-c", _READER_PULLS, rival]),
                ]
                for step, (items, hours) in STEPS.items():
                    for number in range(FEEDS):
                        pages[f"/{number}/feed.xml"] = write_feed(
                            number, articles[number::FEEDS][:items], now + timedelta(hours=hours)
                        )
                    for name, command in commands[:: -1 if round_number % 2 else 1]:
                        seconds[step, name].append(_time(command, folder))
                    stored = _count(folder / "echochamber.db", "posts"), _count(rival, "entries")
                    if stored != (FEEDS * items, FEEDS * items):
                        raise SystemExit(f"{step} left {stored} posts")
    print(f"{sum(map(len, pages.values())) / 1e6:.0f} MB of feeds. Medians of {ROUNDS} rounds.\n")
    print_table(
        ("Pull", "Echochamber", "`reader`", "Share of its time", "Share of its CPU time"),
        [_row(step, seconds[step, "ours"], seconds[step, "reader"]) for step in STEPS],
    )


def _time(command: Sequence[object], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time in the process and its children."""
    started, before = time.perf_counter(), os.times()
    env = environment(folder) | {"NO_PROXY": "127.0.0.1"}
    subprocess.run(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system
    return time.perf_counter() - started, cpu - before.children_user - before.children_system


def _count(database: Path, table: str) -> int:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def _row(step: str, *runs: list[tuple[float, float]]) -> list[str]:
    ours, theirs = (np.median(one, axis=0) for one in runs)
    times = [f"{clock:.1f} s (CPU {cpu:.1f} s)" for clock, cpu in (ours, theirs)]
    return [step, *times, *(f"{share:.2f}" for share in ours / theirs)]
