"""Import and fit, beside a scikit-learn script. Every time is of a whole process."""

import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    command,
    environment,
    measure_process,
    print_table,
    read_records,
    write_records,
)
from echochamber.config import load_settings
from echochamber.services.library import Library

ROUNDS = 3
SCRIPT = """
import json, sys
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
texts = [post["title"] + "\\n" + post["text"] for post in map(json.loads, open(sys.argv[1]))]
words = TfidfVectorizer(sublinear_tf=True, max_features=20000, stop_words="english")
pca = PCA(64)
pca.fit_transform(words.fit_transform(texts))
print(pca.explained_variance_ratio_.sum(), file=open(sys.argv[2], "w"))
"""


def run(data: Path, work: Path) -> None:
    file = write_records(work / "news.jsonl", read_records(data / "news/allsides.jsonl.xz"))
    folder, variance = work / "fitting", work / "variance"
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    times = []
    for _ in range(ROUNDS):
        shutil.rmtree(folder, ignore_errors=True)
        script = measure_process([sys.executable, "-c", SCRIPT, file, variance], one_thread)
        times.append(
            [script[0], command(folder, "import", file)[0], command(folder, "fit-axes")[0]]
        )
    script, imported, fitted = np.median(times, axis=0)
    rows = (
        ("The script", script),
        ("`fit-axes`", fitted),
        ("`import` and `fit-axes`", imported + fitted),
    )
    print_table(
        ("Work", "Seconds", "Of the script's time"),
        [(n, f"{t:.1f}", f"{t / script:.2f}") for n, t in rows],
    )
    with closing(Library(load_settings(environment(folder)))) as library:
        ours, theirs = library.catalogs.get().lens.variance.sum(), float(variance.read_text())
    print(f"Explained variance: {ours:.4f}, or {ours / theirs:.1%} of the script's {theirs:.4f}.")
