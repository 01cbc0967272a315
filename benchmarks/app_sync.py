"""A feed app's first sync of 10,000 unread posts, from a server that has just started."""

import gzip
import json
import os
import time
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks import libraries
from benchmarks.harness import Client, command, memory, print_table, read_records, serving
from benchmarks.libraries import Record

SIZE = 10_000
UNREAD = "s=user/-/state/com.google/reading-list&xt=user/-/state/com.google/read"
ITEMS_A_CALL = (100, 10_000)


def run(data: Path, work: Path) -> None:
    def news(articles: list[Record], count: int) -> Iterator[Record]:
        """Real reports, many of them in large stories, made up to the count with teasers."""
        real = [read_records(data / f"news/{name}.jsonl.xz") for name in ("roundups", "headlines")]
        filling = (one | {"id": f"t{one['id']}"} for one in libraries.excerpts(articles, count))
        return islice(chain(*real, filling), count)

    rows = []
    for name, make in (("Headlines and teasers", news), ("Whole articles", libraries.spliced)):
        folder = libraries.build(data, work, make, SIZE)
        command(folder, "export", "stories", work / "stories.csv")
        for batch in ITEMS_A_CALL:
            with serving(folder) as client:
                login = client.call("POST", "/apps", token=client.new_reader([]))
                started, used = time.perf_counter(), cpu_seconds(client.pid)
                bodies = first_sync(client, login, batch)
                seconds, peak = time.perf_counter() - started, memory(client.pid)["VmHWM"]
                used = cpu_seconds(client.pid) - used
            linked = sum("of this story</b>" in body for body in bodies)
            rows.append(
                [name, batch, len(bodies), linked, f"{seconds:.1f}", f"{used:.1f}", f"{peak:.0f}"]
            )
    headings = [
        "Posts",
        "Items a call",
        "Items",
        "With story links",
        "Seconds",
        "CPU seconds",
        "Server's peak, MB",
    ]
    print_table(headings, rows)


def cpu_seconds(pid: int) -> float:
    """Of the server and this client together. Unlike the clock, other programs add little to it."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + time.process_time()


def first_sync(client: Client, login: dict[str, str], batch: int) -> list[str]:
    """Log in, list the feeds and the unread ids, and fetch every item. It returns their bodies."""

    def call(path: str, **form: Any) -> Any:
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = client.send("POST" if form else "GET", path, urlencode(form, True) or None, **kind)
        return json.loads(gzip.decompress(reply) if reply[:2] == b"\x1f\x8b" else reply)

    token = call(
        "/accounts/ClientLogin?output=json", Email=login["username"], Passwd=login["password"]
    )
    client.headers["Authorization"] = f"GoogleLogin auth={token['Auth']}"
    for path in (
        "tag/list",
        "subscription/list",
        "stream/items/ids?s=user/-/state/com.google/starred",
    ):
        call(f"/reader/api/0/{path}")
    ids, cursor = [], ""
    while cursor is not None:
        page = call(f"/reader/api/0/stream/items/ids?{UNREAD}&n=1000&c={cursor}")
        ids, cursor = ids + [one["id"] for one in page["itemRefs"]], page.get("continuation")
    return [
        item["summary"]["content"]
        for start in range(0, len(ids), batch)
        for item in call("/reader/api/0/stream/items/contents", i=ids[start : start + batch])[
            "items"
        ]
    ]
