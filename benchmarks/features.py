"""Every feature through every interface, on a small library and a large one."""

import gzip
import random
import re
import shutil
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.harness import (
    ADMIN_TOKEN,
    command,
    environment,
    milliseconds,
    print_table,
    read_records,
    serving,
)
from benchmarks.libraries import build, spliced
from echochamber.config import load_settings
from echochamber.services.ingest import importing
from echochamber.services.library import Library
from echochamber.services.stories import grouping

SIZES = (1000, 100_000)
ROUNDS = 41
A_DAYS_POSTS, DAYS = 500, 7
QUESTION = "Should the government do more about this?"
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def run(data: Path, work: Path) -> None:
    folders = [build(data, work, spliced, size) for size in SIZES]
    for folder in folders:
        # Otherwise the server would still be finding the stories while it is timed.
        command(folder, "export", "stories", work / "out.csv")
    threads = read_records(data / "cmv/threads.jsonl.xz")
    columns = [f"{size:,} posts" for size in SIZES]
    served = [
        _time_server(folder, size, threads) for folder, size in zip(folders, SIZES, strict=True)
    ]
    print_table(
        ("Page or call, median / p95 ms", *columns),
        [(name, *(s[name] for s in served)) for name in served[0]],
    )
    text = threads[0]["text"]
    commands = {
        "--help": ["--help"],
        "sources list": ["sources", "list"],
        "lenses show": ["lenses", "show"],
        "fit-axes --points 100": ["fit-axes", "--points", 100, "--name", "small"],
        "analyze stance": ["analyze", "stance", "--question", QUESTION, "--text", text],
        "analyze request": ["analyze", "request", "--text", text],
        "export positions": ["export", "positions", work / "out.csv"],
        "export sides": ["export", "sides", work / "out.jsonl"],
        "map": ["map", work / "out.html"],
        "backup": ["backup", work / "out.db"],
    }
    rows = [
        (f"`{name}`", *(f"{command(f, *words)[0]:.2f}" for f in folders))
        for name, words in commands.items()
    ]
    print_table(("Command, seconds", *columns), rows)
    (work / "out.db").unlink()
    news = read_records(data / "news/stories.jsonl.xz")[: A_DAYS_POSTS * DAYS]
    taken = [f"{_time_grouping(folder, work, news):.2f}" for folder in folders]
    print_table(("Seconds", *columns), [(f"Grouping a day's {A_DAYS_POSTS} posts", *taken)])


def _time_grouping(folder: Path, work: Path, news: list[dict]) -> float:
    """The slowest of a week's days, on a copy of the library."""
    copy = shutil.copytree(folder, work / "copy", ignore=shutil.ignore_patterns("cache"))
    times = []
    with closing(Library(load_settings(environment(copy)))) as library:
        for day in range(DAYS):
            posts = news[day * A_DAYS_POSTS :][:A_DAYS_POSTS]
            dated = [post | {"published_at": f"2021-06-0{day + 1}"} for post in posts]
            importing.add_records(library, dated)
            started = time.perf_counter()
            grouping.catch_up(library)
            times.append(time.perf_counter() - started)
    shutil.rmtree(copy)
    return max(times)


def _time_server(folder: Path, size: int, threads: list[dict]) -> dict[str, str]:
    draw = random.Random(size)
    with serving(folder) as client:
        titles = [
            client.call("GET", f"/posts/{draw.randint(1, size // 2)}")["title"] for _ in range(300)
        ]
        words = list(dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", " ".join(titles).lower())))
        page = gzip.decompress(client.send("GET", "/")).decode()
        csrf = re.search(r'name="csrf_token" value="(.*?)"', page)[1]
        sizes = []

        def post_id() -> int:
            return draw.randint(1, size // 2)

        def submit(path: str, **fields: object) -> bytes:
            return client.send("POST", path, urlencode(fields | {"csrf_token": csrf}), **_FORM)

        def read(_: int) -> None:
            submit("/visits", post_id=(opened := post_id()))
            sizes.append(
                len(client.send("GET", f"/posts/{opened}") + client.send("GET", "/api/v1/map"))
            )

        def read_and_open_today(_: int) -> None:
            submit("/visits", post_id=post_id())
            client.send("GET", "/today")

        def get(path: str) -> Callable[[int], object]:
            """Each round fills in words and a post that no cache has seen."""
            return lambda _: client.send(
                "GET", path.format(a=words.pop(0), b=draw.choice(words), id=post_id())
            )

        def analyze(panel: str, make: Callable[[dict], dict]) -> Callable[[int], object]:
            return lambda number: client.call("POST", f"/analyze/{panel}", make(threads[number]))

        def replies(thread: dict) -> dict:
            return {"a": thread["comments"][0]["text"], "b": thread["comments"][-1]["text"]}

        def publish(number: int) -> None:
            added = client.call("POST", "/posts", {"items": [threads[number] | {"comments": []}]})
            client.send("GET", "/api/v1/scores")
            client.call("DELETE", f"/posts/{added['items'][0]['id']}")

        told = client.call("GET", f"/stories?limit={ROUNDS}")["items"] * ROUNDS
        items = [{"id": number, "text": title} for number, title in enumerate(titles)]
        work = {
            "Page: visit, refreshed shelves and map": read,
            "Page: an open post's panels": get("/posts/{id}/panels"),
            "Page: Today, after a visit": read_and_open_today,
            "Page: a story": lambda number: client.send("GET", f"/stories/{told[number]['id']}"),
            "Page: Outlets": lambda _: client.send(
                "GET", "/outlets", Authorization=f"Bearer {ADMIN_TOKEN}"
            ),
            "Page: search": get("/search?q={a}"),
            "Page: unread": get("/unread"),
            "Page: My bubble": get("/bubble"),
            "Page: Settings": get("/settings"),
            "Page: Analyze": lambda number: submit("/analyze", text=threads[number]["text"]),
            "Page: Sources": lambda _: client.send(
                "GET", "/sources", Authorization=f"Bearer {ADMIN_TOKEN}"
            ),
            "REST: `distance`": get("/api/v1/scores"),
            "REST: `bridge`": get("/api/v1/scores?strategy=bridge"),
            "REST: search, two words": get("/api/v1/posts?q={a}+{b}"),
            "REST: search, a phrase": get("/api/v1/posts?q=%22the+{a}%22"),
            "REST: map on a new custom axis": get("/api/v1/map?x={a}:1+{b}:-1"),
            "REST: stories": get("/api/v1/stories"),
            "REST: profile": get("/api/v1/profile"),
            "REST: one post": get("/api/v1/posts/{id}"),
            "REST: rerank 285 titles": lambda _: client.call(
                "POST",
                "/rerank",
                {"history": titles[:15], "candidates": items[15:], "strategy": "bridge"},
            ),
            "REST: score a list": lambda _: client.call(
                "POST", "/lists/score", {"post_ids": [post_id() for _ in range(30)]}
            ),
            "REST: 100 site visits": lambda n: client.call(
                "POST",
                "/visits/batch",
                {"items": [{"reader": f"r{n}-{k % 5}", "post_id": post_id()} for k in range(100)]},
            ),
            "REST: audience": lambda _: client.call("GET", "/audience"),
            "REST: stance": analyze(
                "stance", lambda t: {"question": t["title"], "text": t["text"]}
            ),
            "REST: same side": analyze("same-side", replies),
            "REST: malleability": analyze("malleability", lambda t: {"text": t["text"]}),
            "REST: persuasion": analyze("persuasion", lambda t: replies(t) | {"text": t["text"]}),
            "REST: request": analyze("request", lambda t: {"text": t["text"]}),
            "REST: thread": analyze(
                "thread", lambda t: {"question": t["title"], "comments": t["comments"]}
            ),
            "REST: add a post, rank, delete it": publish,
        }
        found = {}
        for name, one in work.items():
            median, p95 = np.percentile(milliseconds(one, range(ROUNDS)), [50, 95])
            found[name] = f"{median:.0f} / {p95:.0f}"
    return found | {"A visit's page and map, compressed kB": f"{max(sizes) / 1000:.0f}"}
