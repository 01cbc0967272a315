"""Topics beside BERTopic's, against the sections that AllSides' editors gave the articles."""

import csv
import json
import sys
from collections import Counter
from pathlib import Path

from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.harness import (
    command,
    environment,
    measure_process,
    print_table,
    read_records,
    write_records,
)

TOO_BROAD = ("politics", "elections", "white_house")
SCRIPT = """
import json, sys
from bertopic import BERTopic
from umap import UMAP
texts = [post["title"] + "\\n" + post["text"] for post in map(json.loads, open(sys.argv[1]))]
# Its own settings, with a seed.
model = BERTopic(umap_model=UMAP(15, 5, "cosine", min_dist=0.0, low_memory=False, random_state=0))
found, _ = model.fit_transform(texts)
every = model.reduce_outliers(texts, found)
json.dump([list(map(int, found)), list(map(int, every))], open(sys.argv[2], "w"))
"""


def run(data: Path, work: Path) -> None:
    articles = read_records(data / "news/allsides.jsonl.xz")
    articles = [one for one in articles if one["gold_topic"] not in TOO_BROAD]
    # Our settings were chosen on the other half of the outlets.
    outlets = [name for name, _ in Counter(one["outlet"] for one in articles).most_common()]
    held_out = [one | {"id": n} for n, one in enumerate(articles) if one["outlet"] in outlets[1::2]]
    file, folder = write_records(work / "topics.jsonl", held_out), work / "topics"

    imported, fitted = command(folder, "import", file), command(folder, "fit-axes")
    command(folder, "export", "clusters", work / "clusters.csv")
    with (work / "clusters.csv").open(encoding="utf-8") as table:
        by_id = {int(row["external_id"]): row["cluster"] for row in csv.DictReader(table)}
    kept = [place for place, one in enumerate(held_out) if one["id"] in by_id]
    ours = [by_id.get(one["id"]) for one in held_out]

    script = [sys.executable, "-c", SCRIPT, file, work / "bertopic.json"]
    theirs = measure_process(script, environment(folder))
    with_outliers, reassigned = json.loads((work / "bertopic.json").read_text())

    def row(name: str, topics: list, seconds: float, megabytes: float) -> tuple:
        gold, found = [held_out[n]["gold_topic"] for n in kept], [topics[n] for n in kept]
        score = adjusted_mutual_info_score(gold, found)
        return name, len(set(found)), f"{score:.3f}", f"{seconds:.1f}", f"{megabytes:.0f}"

    print(f"{len(kept):,} articles from {len(outlets[1::2])} outlets.\n")
    print_table(
        ("Method", "Topics", "Adjusted mutual information", "Seconds", "Peak MB"),
        [
            row(
                "`import` and `fit-axes`",
                ours,
                imported[0] + fitted[0],
                max(imported[1], fitted[1]),
            ),
            row("BERTopic, outliers reassigned", reassigned, *theirs),
            row("BERTopic, outliers as one topic", with_outliers, *theirs),
        ],
    )
