"""`GET /other-views`: whether its first answer is the story's other side, and how fast it comes."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import command, milliseconds, print_table, serving
from benchmarks.libraries import Record, build, excerpts
from benchmarks.stories import OPPOSITE, REPLAYS, replay
from echochamber.training.stories.replay import read_labelled, replay_teasers

ROUNDS = 200


def run(data: Path, work: Path) -> None:
    teasers = read_labelled(data / "news/roundups.jsonl.xz")
    firsts, without = [], []
    for seed in range(200, 200 + REPLAYS):
        posts = replay_teasers(teasers, np.random.default_rng(seed))
        replay(work, posts, is_given=True)
        command(work / "stories", "fit-axes")
        versions = defaultdict(set)
        for number, post in enumerate(posts, 1):
            versions[post.story, post.side].add(number)
        with serving(work / "stories") as client:
            for number, post in enumerate(posts, 1):
                if post.side in OPPOSITE:
                    items = client.call("GET", f"/other-views?post_id={number}")["items"]
                    if wanted := versions[post.story, OPPOSITE[post.side]]:
                        firsts.append(
                            (bool(items) and items[0]["id"] in wanted, not items, post.is_held_out)
                        )
                    else:
                        without.append(
                            bool(items) and items[0]["reason"].startswith("The same story")
                        )
    right, empty, held_out = np.array(firsts).T
    print_table(
        (
            "Articles",
            "First answer right",
            "On stories not trained on",
            "Empty",
            "Told of a version that is not there",
        ),
        [
            (
                len(right),
                *(
                    f"{one.mean():.2f}"
                    for one in (right, right[held_out], empty, np.array(without))
                ),
            )
        ],
    )

    folder = build(data, work, sided_excerpts, 100_000)
    command(folder, "export", "stories", work / "stories.csv")
    with serving(folder, ECHOCHAMBER_EMBED_SITES="https://news.example") as client:
        rows = []
        for path in ("/api/v1/other-views", "/embed"):
            paths = [
                f"{path}?external_id={key}"
                for key in random.Random(path).sample(range(100_000), ROUNDS)
            ]
            times = milliseconds(lambda one: client.send("GET", one), paths)
            rows.append((path, *(f"{one:.0f}" for one in np.percentile(times, [50, 95]))))
    print_table(("Milliseconds at 100,000 posts", "Median", "p95"), rows)


def sided_excerpts(articles: list[Record], count: int) -> Iterator[Record]:
    sides = {one["outlet"]: one["gold_leaning"] for one in articles}
    return (one | {"leaning": sides[one["outlet"]]} for one in excerpts(articles, count))
