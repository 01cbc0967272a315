"""Both rankings on a million posts, beside faiss and pyversity on the same vectors."""

from contextlib import closing
from pathlib import Path

import faiss
import numpy as np
from pyversity import diversify

from benchmarks.harness import environment, memory, milliseconds, print_table, serving
from benchmarks.libraries import build, excerpts
from echochamber.config import load_settings
from echochamber.ranking.distance import centroid
from echochamber.ranking.farthest import farthest
from echochamber.services.library import Library

POSTS = 1_000_000
READERS = 41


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
                [draw.choice(np.flatnonzero(catalog.topics == t), 5) for t in draw.choice(30, 3)]
            )
            for _ in range(READERS)
        ]
        centres = [centroid(positions[history]) for history in histories]
        tokens = [client.new_reader(catalog.ids[history]) for history in histories]

        def faiss_farthest(centre: np.ndarray) -> np.ndarray:
            return index.search(-centre[None].astype("f4"), 10)[1][0]

        def faiss_bridge(history: np.ndarray) -> None:
            scores, rows = index.search(positions[history], 20)
            diversify(positions[rows.ravel()], scores.ravel(), 10, "dpp")

        def request(strategy: str) -> np.ndarray:
            return milliseconds(
                lambda t: client.call("GET", f"/scores?strategy={strategy}", token=t), tokens
            )

        def best_of_thread_counts(work: object, inputs: list) -> float:
            medians = []
            for threads in (1, 2):
                faiss.omp_set_num_threads(threads)
                medians.append(np.median(milliseconds(work, inputs)))
            return min(medians)

        agree = np.mean(
            [
                set(farthest(catalog.points, c, allowed, 10)[0]) == set(faiss_farthest(c))
                for c in centres
            ]
        )
        flat = best_of_thread_counts(faiss_farthest, centres)
        rows = [
            (
                "`distance`, the ranking call",
                milliseconds(lambda c: farthest(catalog.points, c, allowed, 10), centres),
                flat,
            ),
            ("`distance`, the HTTP request", request("distance"), flat),
            (
                "`bridge`, the HTTP request",
                request("bridge"),
                best_of_thread_counts(faiss_bridge, histories),
            ),
        ]
        print_table(
            ("Work", "Median ms", "Peer's ms", "Ratio"),
            [
                (name, f"{np.median(t):.1f}", f"{peer:.1f}", f"{np.median(t) / peer:.2f}")
                for name, t, peer in rows
            ],
        )
        for path in ("/map?x=trump:1", "/posts?q=tax", "/profile", "/posts/1/panels"):
            client.call("GET", path, token=tokens[0])
        used = memory(client.pid)
    print(f"The top ten equal faiss's for {agree:.0%} of readers.")
    print(
        f"After a map, search, report and panels, the server holds {used['VmRSS']:.0f} MB "
        f"(peak {used['VmHWM']:.0f}), of which {used['RssFile']:.0f} MB is files that workers share."
    )
