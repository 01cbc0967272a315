"""Both rankings on a million posts, beside faiss and pyversity on the same vectors."""

from contextlib import closing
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

        def faiss_bridge(queries: list[np.ndarray]) -> None:
            scores, rows = map(
                np.concatenate, zip(*(index.search(one, 20) for one in queries), strict=True)
            )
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

        # By distance, since posts with the same words tie.
        gap = max(
            np.abs(
                farthest(catalog.points, c, allowed, 10)[1]
                - distances(positions[faiss_farthest(c)], c)
            ).max()
            for c in centres
        )
        flat = best_of_thread_counts(faiss_farthest, centres)
        each = best_of_thread_counts(faiss_bridge, [list(positions[h, None]) for h in histories])
        batched = best_of_thread_counts(faiss_bridge, [[positions[h]] for h in histories])
        ranking, bridge = (
            milliseconds(lambda c: farthest(catalog.points, c, allowed, 10), centres),
            request("bridge"),
        )
        rows = [
            ("`distance`, the ranking call", ranking, flat),
            ("`distance`, the HTTP request", request("distance"), flat),
            ("`bridge` over HTTP; a search for each read", bridge, each),
            ("`bridge` over HTTP; one batched search", bridge, batched),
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
    print(f"The top ten's distances differ from faiss's by {gap:.0e} at most.")
    print(
        f"After maps, searches and panels too, the server holds {used['VmRSS']:.0f} MB "
        f"(peak {used['VmHWM']:.0f}). Workers share {used['RssFile']:.0f} MB of that."
    )
