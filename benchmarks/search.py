"""Search and mutes over HTTP, at 100,000 whole articles."""

import random
import re
import shutil
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import numpy as np

from benchmarks import libraries
from benchmarks.harness import memory, milliseconds, print_table, read_records, serving

SIZE = 100_000
REQUESTS = 41
MUTES = 500


def run(data: Path, work: Path) -> None:
    folder = libraries.build(data, work, libraries.spliced, SIZE)
    shutil.rmtree(folder / "cache" / "phrases", ignore_errors=True)
    draw, articles = random.Random(0), read_records(data / "news/allsides.jsonl.xz")
    titles = [re.findall(r"[a-z]+", one["title"].lower()) for one in articles]
    pairs = [" ".join(pair) for title in titles for pair in pairwise(title)]
    words = [pair.split()[0] for pair in pairs]
    commonest = ["of the", "in the", "to the", "on the", "for the", "and the", "one of the"]
    queries = {
        "a word": draw.sample(words, REQUESTS),
        "two words": draw.sample(pairs, REQUESTS),
        "a phrase": [f'"{pair}"' for pair in draw.sample(pairs, REQUESTS)],
        "a word and a year": [f"{word} 2016" for word in draw.sample(words, REQUESTS)],
        "a whole headline": [" ".join(title[:32]) for title in draw.sample(titles, REQUESTS)],
        "the commonest phrases": [f'"{draw.choice(commonest)}"' for _ in range(REQUESTS)],
    }
    rarer = [word for word, _ in Counter(words).most_common()[2000:]]
    mutes = draw.sample(rarer, MUTES // 2) + draw.sample(sorted(set(pairs)), MUTES // 2)
    rows = []

    def note(name: str, times: np.ndarray) -> None:
        rows.append([name, *(f"{one:.0f}" for one in np.percentile(times, [50, 95]))])

    with serving(folder) as client:
        started = time.perf_counter()
        client.send("GET", "/search?q=first")
        size = sum(file.stat().st_size for file in (folder / "cache" / "phrases").iterdir())
        print(
            f"Indexing took {time.perf_counter() - started:.0f} s in "
            f"{memory(client.pid)['VmHWM']:.0f} MB, and the index takes {size / 1e6:.0f} MB.\n"
        )
        for name, some in queries.items():
            for way, path in (("Page", "/search"), ("REST", "/api/v1/posts")):
                addresses = [f"{path}?q={quote(query)}" for query in some]
                note(f"{way}: {name}", milliseconds(lambda to: client.send("GET", to), addresses))

        token = client.new_reader(range(1, 21))

        def timed(path: str, after_a_new_post: bool) -> float:
            if after_a_new_post:
                [new] = client.call("POST", "/posts", {"items": [new_post()]})["items"]
            started = time.perf_counter()
            client.send("GET", path, Authorization=f"Bearer {token}")
            elapsed = 1000 * (time.perf_counter() - started)
            if after_a_new_post:
                client.call("DELETE", f"/posts/{new['id']}")
            return elapsed

        def new_post() -> dict[str, str]:
            return {"id": str(time.time_ns()), "text": draw.choice(articles)["text"]}

        for muted in ([], mutes):
            client.call("PATCH", "/preferences", {"muted_words": muted}, token)
            note(f"Unread, {len(muted)} mutes, the first time", np.array([timed("/unread", False)]))
            for name, path in (("Unread", "/unread"), ("`distance`", "/api/v1/scores")):
                for is_new in (False, True):
                    times = np.array([timed(path, is_new) for _ in range(REQUESTS // 2)])
                    note(f"{name}, {len(muted)} mutes{', after a new post' * is_new}", times[1:])
    print_table(["Request", "Median, ms", "p95, ms"], rows)
