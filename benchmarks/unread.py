"""Unread with its counts, and clearing, at 100,000 posts from 200 sources in 20 folders."""

import re
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.harness import (
    command,
    milliseconds,
    print_table,
    read_records,
    serving,
    write_records,
)
from benchmarks.libraries import excerpts

POSTS, SOURCES, FOLDERS, ROUNDS = 100_000, 200, 20, 60
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def run(data: Path, work: Path) -> None:
    folder = work / "unread"
    if not folder.exists():
        records = excerpts(read_records(data / "news/allsides.jsonl.xz"), POSTS)
        files = [
            write_records(work / f"source-{n}.jsonl", islice(records, POSTS // SOURCES))
            for n in range(SOURCES)
        ]
        command(folder, "import", *files)
        command(folder, "fit-axes")
        command(folder, "export", "stories", work / "stories.csv")
    with serving(folder) as client:
        for source in range(1, SOURCES + 1):
            client.call("PATCH", f"/sources/{source}", {"folder": f"f{source % FOLDERS}"})
        form = client.send("GET", "/settings", **{"Accept-Encoding": "identity"}).decode()
        csrf = re.search(r'name="csrf_token" value="(.+?)"', form)[1]

        def submit(path: str, **fields: object) -> None:
            client.send("POST", path, urlencode(fields | {"csrf_token": csrf}), **_FORM)

        def after_a_new_post(number: int) -> None:
            client.call("POST", "/posts", {"items": [{"id": number, "title": f"News {number}"}]})
            client.send("GET", "/unread")

        def clear_a_source(number: int) -> None:
            submit(f"/read?source={number + 1}")
            client.send("GET", "/unread")

        first = milliseconds(lambda path: client.send("GET", path), ["/settings", "/unread"])
        for post_id in range(1, POSTS, 50):
            submit("/visits", post_id=post_id)
        steps = {
            "Unread": lambda _: client.send("GET", "/unread"),
            "One folder": lambda number: client.send("GET", f"/unread?folder=f{number % FOLDERS}"),
            "REST: the counts": lambda _: client.send("GET", "/api/v1/unread"),
            "Adding a post, and then Unread": after_a_new_post,
            "Clearing a source, and then Unread": clear_a_source,
        }
        times = {name: milliseconds(step, range(ROUNDS)) for name, step in steps.items()}
    rows = {"Unread, the first time after a start": first} | times
    print_table(
        ("Milliseconds", "Median", "p95"),
        ([name, *(f"{one:.0f}" for one in np.percentile(rows[name], [50, 95]))] for name in rows),
    )
