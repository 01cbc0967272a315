"""How often a ranking offers a one-sided reader their own topics from the other side."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from benchmarks.bridge_baselines import Method, baselines
from benchmarks.harness import (
    Client,
    command,
    environment,
    print_table,
    read_records,
    serving,
    write_records,
)
from echochamber.config import load_settings
from echochamber.ranking.breadth import diversity
from echochamber.ranking.sides import Basis
from echochamber.services.library import Library
from echochamber.training.leaning import trainer
from echochamber.training.leaning.examples import read_examples
from echochamber.training.leaning.fitting import fit
from echochamber.training.metrics import mean_figure

READERS = 200
SKIPPED_TOPICS = {"politics", "elections", "white_house"}
FEWEST_ON_EACH_SIDE = 10
OPPOSITE = {"left": "right", "right": "left"}
SETTINGS = ("full text, no labels", "title and first 60 words", "full text, leaning given")


@dataclass(frozen=True)
class Reader:
    side: str
    topics: list[str]
    history: list[int]


@dataclass(frozen=True)
class Shelf:
    fold: int
    reader: Reader
    picks: list[dict]
    diversity: float


def run(data: Path, work: Path) -> None:
    path = data / "news/allsides.jsonl.xz"
    records = read_records(path)
    articles, story_versions = read_examples([path, data / "news/stories.jsonl.xz"])
    folds = trainer.outlet_folds(articles)
    shelves: dict[str, defaultdict[Method, list[Shelf]]] = {
        name: defaultdict(list) for name in SETTINGS
    }
    for fold in range(trainer.FOLDS):
        weights = fit(list(compress(articles, folds != fold)), story_versions)
        held_out = list(compress(records, folds == fold))
        teasers = [article.teaser for article in compress(articles, folds == fold)]
        versions = (
            held_out,
            [record | {"text": teaser} for record, teaser in zip(held_out, teasers, strict=True)],
            [record | {"leaning": record["gold_leaning"]} for record in held_out],
        )
        for setting, version in zip(SETTINGS, versions, strict=True):
            for method, shelf in _shelves(
                work, version, weights, range(fold, READERS, trainer.FOLDS)
            ):
                shelves[setting][method].append(replace(shelf, fold=fold))
    for setting in SETTINGS:
        _report(setting, shelves[setting], len(records))

    whole = [
        shelf
        for method, shelf in _shelves(work, records, None, range(READERS))
        if method.name == "distance"
    ]
    distinct = len({pick["id"] for shelf in whole for pick in shelf.picks})
    print(f"On the whole library, `distance` gives {READERS} readers {distinct:,} distinct posts.")


def _shelves(
    work: Path, records: list[dict], weights: object, seeds: range
) -> Iterator[tuple[Method, Shelf]]:
    folder = work / "bridge"
    shutil.rmtree(folder, ignore_errors=True)
    command(folder, "import", write_records(work / "fold.jsonl", records))
    with closing(Library(load_settings(environment(folder)))) as library:
        if weights:
            library.weights.save("leaning", weights)
        command(folder, "fit-axes")
        # Otherwise the first readers would come before the server had found the stories.
        command(folder, "export", "stories", work / "stories.csv")
        catalog = library.catalogs.get()
        estimated = catalog.outlet_pool.estimate(catalog.leaning_scores, catalog.pooled_outlets)
        sides = estimated.overridden(catalog.leanings, Basis.GIVEN).values
        with serving(folder) as client:
            stored = _in_order_of_id(client, records)
            for seed in seeds:
                reader = _reader(stored, seed)
                for method, rows in _rankings(client, catalog.positions, sides, reader, seed):
                    yield (
                        method,
                        Shelf(
                            0,
                            reader,
                            [stored[row] for row in rows],
                            diversity(catalog.positions[rows]),
                        ),
                    )


def _in_order_of_id(client: Client, records: list[dict]) -> list[dict]:
    """Ids count from 1 in a new library, so a post's row is its id less one."""
    by_id, stored, cursor = {record["id"]: record for record in records}, [], 0
    while cursor is not None:
        page = client.call("GET", f"/posts?limit=1000&cursor={cursor}")
        stored += [by_id[item["external_id"]] for item in page["items"]]
        cursor = page["next_cursor"]
    return stored


def _reader(stored: list[dict], seed: int) -> Reader:
    draw, side = np.random.default_rng(seed), ("left", "right")[seed % 2]
    sizes = Counter((record["gold_topic"], record["gold_leaning"]) for record in stored)
    topics = {topic for topic, _ in sizes} - SKIPPED_TOPICS
    argued = sorted(
        t for t in topics if min(sizes[t, wing] for wing in OPPOSITE) >= FEWEST_ON_EACH_SIDE
    )
    chosen = draw.choice(argued, 3, replace=False).tolist()
    history = []
    for topic in chosen:
        rows = [
            row
            for row, r in enumerate(stored)
            if (r["gold_topic"], r["gold_leaning"]) == (topic, side)
        ]
        history += draw.choice(rows, 5, replace=False).tolist()
    return Reader(side, chosen, draw.permutation(history).tolist())


def _rankings(
    client: Client, positions: np.ndarray, sides: np.ndarray, reader: Reader, seed: int
) -> Iterator[tuple[Method, list[int]]]:
    token = client.new_reader(row + 1 for row in reader.history)
    for strategy in ("bridge", "distance"):
        items = client.call("GET", f"/scores?strategy={strategy}", token=token)["items"]
        yield Method(strategy), [item["id"] - 1 for item in items]
    centre = np.array(client.call("GET", "/profile", token=token)["centroid"])
    yield from baselines(positions, sides, reader.history, centre, seed)


def _hits(shelves: list[Shelf]) -> np.ndarray:
    """For each of ten places, empty ones too: whether it is on topic, and whether it bridges."""
    hits = np.zeros((len(shelves), 10, 2))
    for places, shelf in zip(hits, shelves, strict=True):
        for place, pick in zip(places, shelf.picks, strict=False):
            on_topic = pick["gold_topic"] in shelf.reader.topics
            place[:] = on_topic, on_topic and pick["gold_leaning"] == OPPOSITE[shelf.reader.side]
    return hits


def _rate(shelves: list[Shelf]) -> float:
    return _hits(shelves)[..., 1].mean()


def _report(setting: str, by_method: dict[Method, list[Shelf]], library_size: int) -> None:
    """Each ranking at its best settings, the best first."""
    best: dict[str, Method] = {}
    for method in sorted(by_method, key=lambda method: -_rate(by_method[method])):
        best.setdefault(method.name, method)
    rows = []
    for method in best.values():
        shelves = by_method[method]
        outlets = [
            name for s in shelves for name in ([p["outlet"] for p in s.picks] + [""] * 10)[:10]
        ]
        rate = mean_figure("", _hits(shelves)[..., 1].ravel(), outlets)
        offered = {pick["id"] for shelf in shelves for pick in shelf.picks}
        rows.append(
            [
                *method,
                f"{rate.value:.2f} ({rate.low:.2f}–{rate.high:.2f})",
                *(
                    f"{_rate([s for s in shelves if s.reader.side == side]):.2f}"
                    for side in OPPOSITE
                ),
                f"{_rate([s for s in shelves if s.fold == trainer.FOLDS - 1]):.2f}",
                f"{_hits(shelves)[..., 0].mean():.2f}",
                f"{np.mean([shelf.diversity for shelf in shelves]):.2f}",
                f"{len(offered) / library_size:.1%}",
            ]
        )
    print(f"**{setting.capitalize()}**\n")
    headings = (
        "Ranking",
        "Setting",
        "Bridge rate",
        "Left readers",
        "Right readers",
        "Last fold",
        "On topic",
        "Diversity",
        "Coverage",
    )
    print_table(headings, rows)
