"""Grouping posts into stories, and offering the other side's version, on replayed news."""

import csv
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.harness import Client, command, environment, print_table, serving, write_records
from echochamber.config import load_settings
from echochamber.panels.bundle import Bundle
from echochamber.services.library import Library
from echochamber.training.leaning.examples import read_examples
from echochamber.training.leaning.fitting import fit
from echochamber.training.stories.replay import (
    DAY,
    Labelled,
    b_cubed,
    bare,
    read_labelled,
    replay_headlines,
    replay_teasers,
    scattered,
)

REPLAYS = 3
BATCHES = 7
READERS = 100
OPPOSITE = {"left": "right", "right": "left"}


def run(data: Path, work: Path) -> None:
    teasers, headlines, undated = (
        read_labelled(data / f"news/{name}.jsonl.xz")
        for name in ("roundups", "headlines", "stories")
    )
    unseen = [post for post in undated if post.is_held_out]
    libraries: dict[str, Callable[[np.random.Generator], list[Labelled]]] = {
        "Teasers": lambda draw: replay_teasers(teasers, draw),
        "Headlines": lambda draw: replay_headlines(headlines, draw),
        "Teasers and 400 lone posts": lambda draw: (
            replay_teasers(teasers, draw) + scattered(unseen, 400, 7, draw, alone=True)
        ),
        "Headlines and 400 lone posts": lambda draw: (
            replay_headlines(headlines, draw)
            + bare(scattered(unseen, 400, 2, draw, alone=True), 1, draw)
        ),
    }
    draws = range(100, 100 + REPLAYS)
    rows = []
    for name, make in libraries.items():
        replays = [make(np.random.default_rng(seed)) for seed in draws]
        scores = np.mean([_grouping(work, posts) for posts in replays], axis=0)
        rows.append([name, *(f"{score:.2f}" for score in scores)])
    print_table(("Posts", "Precision", "Recall", "F1", "F1 with no grouping"), rows)

    rows = []
    for name, is_given, weights in (
        ("given", True, None),
        ("estimated", False, None),
        ("estimated, trained on none of these outlets", False, _trained_without(data, teasers)),
    ):
        replays = [libraries["Teasers"](np.random.default_rng(seed)) for seed in draws]
        found = [_with_sides(work, posts, weights, is_given=is_given) for posts in replays]
        hits, badges = map(np.concatenate, zip(*found, strict=True))
        shown, true = badges.T
        is_correct = shown == true
        shares = (
            hits[:, 0],
            hits[hits[:, 1], 0],
            is_correct[shown != "unknown"],
            is_correct[true != "center"],
        )
        rows.append([name, *(f"{share.mean():.2f}" for share in shares)])
    headings = ("Story bridges", "On stories not trained on", "Badges that are correct")
    print_table(("Sides", *headings, "Left and right posts given their wing"), rows)


def _trained_without(data: Path, posts: list[Labelled]) -> Bundle:
    """The shipped leaning weights have seen older articles from many of these outlets."""
    articles, versions = read_examples(
        [data / f"news/{name}.jsonl.xz" for name in ("allsides", "stories")]
    )
    outlets = {post.outlet for post in posts}
    return fit([article for article in articles if article.outlet not in outlets], versions)


def replay(work: Path, posts: list[Labelled], *, is_given: bool = False) -> list[str]:
    """Each post's story, once all have arrived. `posts` is put in order of arrival."""
    folder, table, now = work / "stories", work / "stories.csv", time.time()
    shutil.rmtree(folder, ignore_errors=True)
    posts.sort(key=lambda post: post.dated_at)
    for number, places in enumerate(np.array_split(np.arange(len(posts)), BATCHES)):
        records = [
            {
                "id": place,
                "title": posts[place].title,
                "text": posts[place].text,
                "outlet": posts[place].outlet,
                "published_at": datetime.fromtimestamp(
                    now + posts[place].dated_at, UTC
                ).isoformat(),
                "leaning": posts[place].side if is_given else None,
            }
            for place in places.tolist()
        ]
        command(folder, "import", write_records(work / f"batch-{number}.jsonl", records))
        command(folder, "export", "stories", table)
    with table.open(encoding="utf-8", newline="") as file:
        return [row["story"] or f"alone {row['id']}" for row in csv.DictReader(file)]


def _grouping(work: Path, posts: list[Labelled]) -> list[float]:
    found = replay(work, posts)
    return [*b_cubed(found, posts), b_cubed(range(len(posts)), posts)[2]]


def _with_sides(
    work: Path, posts: list[Labelled], weights: Bundle | None, *, is_given: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The story bridges, and each post's shown and true side."""
    folder = work / "stories"
    replay(work, posts, is_given=is_given)
    if weights:
        with closing(Library(load_settings(environment(folder)))) as library:
            library.weights.save("leaning", weights)
    command(folder, "fit-axes")
    with serving(folder) as client:
        token = client.new_reader([])
        badges = [
            (client.call("GET", f"/posts/{place + 1}", token=token)["side"]["label"], post.side)
            for place, post in enumerate(posts)
        ]
        return _bridges(client, posts), np.array(badges)


def _bridges(client: Client, posts: list[Labelled]) -> np.ndarray:
    """For each story read that has an opposite version: was it offered, and was it held out?"""
    versions = defaultdict(set)
    for place, post in enumerate(posts):
        versions[post.story, post.side].add(place)
    hits = []
    for reader in range(READERS):
        side = ("left", "right")[reader % 2]
        recent = [
            place
            for place, post in enumerate(posts)
            if post.side == side and post.dated_at > -3 * DAY
        ]
        read = np.random.default_rng(reader).choice(recent, 10, replace=False).tolist()
        offered = _offered(client, read)
        for post in {posts[place].story: posts[place] for place in read}.values():
            if opposite := versions[post.story, OPPOSITE[side]]:
                hits.append((bool(opposite & offered), post.is_held_out))
    return np.array(hits)


def _offered(client: Client, read: Sequence[int]) -> set[int]:
    """Ids count from 1 in a new library."""
    token = client.new_reader(place + 1 for place in read)
    return {
        item["id"] - 1
        for item in client.call("GET", "/scores?strategy=bridge", token=token)["items"]
    }
