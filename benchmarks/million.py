"""Both rankings on a million posts, beside faiss and pyversity on the same vectors."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path

import faiss
import numpy as np
from pyversity import diversify

from benchmarks.harness import environment, memory, milliseconds, print_table, serving
from benchmarks.libraries import build, excerpts
from echochamber.config import load_settings
from echochamber.ranking.distance import centroid, distances
from echochamber.ranking.farthest import farthest
from echochamber.services.library import Library

POSTS = 1_000_000
READERS, ROUNDS = 96, 12


def run(data: Path, work: Path) -> None:
    folder = build(data, work, excerpts, POSTS)
    with closing(Library(load_settings(environment(folder)))) as library, serving(folder) as client:
        catalog = library.catalogs.get()
        positions, allowed = catalog.positions, np.ones(len(catalog), bool)
        index = faiss.IndexFlatIP(catalog.lens.axes)
        index.add(positions)
        draw = np.random.default_rng(0)
        # Three interests of five posts each.
        histories = [
            np.concatenate(
                [
                    draw.choice(np.flatnonzero(catalog.topics == t), 5)
                    for t in draw.choice(len(catalog.lens.topics), 3)
                ]
            )
            for _ in range(READERS)
        ]
        centres = [centroid(positions[history]) for history in histories]
        tokens = [client.new_reader(catalog.ids[history]) for history in histories]

        def faiss_farthest(centre: np.ndarray) -> np.ndarray:
            return index.search(-centre[None].astype("f4"), 10)[1][0]

        def faiss_bridge(queries: list[np.ndarray]) -> None:
            scores, rows = map(
                np.concatenate, zip(*(index.search(one, 20) for one in queries), strict=True)
            )
            diversify(positions[rows.ravel()], scores.ravel(), 10, "dpp")

        def request(strategy: str) -> Callable[[int], object]:
            return lambda reader: client.call(
                "GET", f"/scores?strategy={strategy}", token=tokens[reader]
            )

        work_by_name: dict[object, Callable[[int], object]] = {
            "ranking": lambda reader: farthest(catalog.points, centres[reader], allowed, 10),
            "distance": request("distance"),
            "bridge": request("bridge"),
        }
        peers: dict[str, Callable[[int], object]] = {
            "flat": lambda reader: faiss_farthest(centres[reader]),
            "each": lambda reader: faiss_bridge(list(positions[histories[reader], None])),
            "batched": lambda reader: faiss_bridge([positions[histories[reader]]]),
        }
        times: defaultdict[object, list[float]] = defaultdict(list)
        # Taking turns in small groups, so that the machine's moods fall on all alike.
        for group in np.array_split(range(READERS), ROUNDS):
            for name, one in work_by_name.items():
                times[name].extend(milliseconds(one, group))
            for (name, one), threads in product(peers.items(), (1, 2)):
                faiss.omp_set_num_threads(threads)
                times[name, threads].extend(milliseconds(one, group))

        # By distance, since posts with the same words tie.
        gap = max(
            np.abs(
                farthest(catalog.points, c, allowed, 10)[1]
                - distances(positions[faiss_farthest(c)], c)
            ).max()
            for c in centres
        )
        rows = []
        for label, ours, theirs in (
            ("`distance`, the ranking call", "ranking", "flat"),
            ("`distance`, the HTTP request", "distance", "flat"),
            ("`bridge` over HTTP, against a search for each read", "bridge", "each"),
            ("`bridge` over HTTP, against one batched search", "bridge", "batched"),
        ):
            median, peer = np.median(times[ours]), min(np.median(times[theirs, n]) for n in (1, 2))
            rows.append((label, f"{median:.1f}", f"{peer:.1f}", f"{median / peer:.2f}"))
        print_table(("Work", "Median ms", "Peer's ms", "Ratio"), rows)
        for path in ("/map?x=trump:1", "/posts?q=tax", "/profile", "/posts/1/panels"):
            client.call("GET", path, token=tokens[0])
        used = memory(client.pid)
    print(f"The top ten's distances differ from faiss's by {gap:.0e} at most.")
    print(
        f"After maps, searches and panels too, the server holds {used['VmRSS']:.0f} MB "
        f"(peak {used['VmHWM']:.0f}). Workers share {used['RssFile']:.0f} MB of that."
    )
