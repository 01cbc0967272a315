"""Import and fit, beside a scikit-learn script and our own alternatives, as whole processes."""

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    ECHOCHAMBER,
    environment,
    measure_process,
    print_table,
    read_records,
    write_records,
)
from echochamber.config import load_settings
from echochamber.services.library import Library

ROUNDS = 5
ALTERNATIVE = (sys.executable, "-m", "benchmarks.alternatives")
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
    imported, fitted = work / "imported", work / "fitted"
    seconds: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    variance = {}
    # The candidates take turns, so that other load on the machine falls on all alike.
    for _ in range(ROUNDS):
        for name, program in (("dict", [*ALTERNATIVE, "dict"]), ("import", [ECHOCHAMBER])):
            shutil.rmtree(imported, ignore_errors=True)
            seconds[name].append(_seconds([*program, "import", file], imported))
        script = [sys.executable, "-c", SCRIPT, file, work / "variance"]
        seconds["script"].append(_seconds(script, imported))
        solvers = [(name, [*ALTERNATIVE, name]) for name in ("eigsh", "PCA")]
        for name, program in (("fit", [ECHOCHAMBER]), *solvers):
            shutil.rmtree(fitted, ignore_errors=True)
            shutil.copytree(imported, fitted)
            seconds[name].append(_seconds([*program, "fit-axes"], fitted))
            variance[name] = _explained_variance(fitted)
    variance["script"] = float((work / "variance").read_text())

    rows = []
    for label, *steps in (
        ("The script", "script"),
        ("`import` and `fit-axes`", "import", "fit"),
        ("`import`", "import"),
        ("`fit-axes`", "fit"),
        ("`fit-axes` with SciPy's `eigsh`", "eigsh"),
        ("`fit-axes` with scikit-learn's `PCA`", "PCA"),
        ("`import` with a dict", "dict"),
        ("`import` with a dict, and `fit-axes`", "dict", "fit"),
    ):
        rounds = np.sum([seconds[step] for step in steps], axis=0)
        wall, cpu = np.median(rounds, axis=0)
        low, middle, high = np.quantile((rounds / seconds["script"])[:, 1], (0, 0.5, 1))
        share = f"{middle:.2f} ({low:.2f}–{high:.2f})"
        explained = f"{variance[steps[-1]]:.5f}" if steps[-1] in variance else ""
        rows.append((label, f"{wall:.1f}", f"{cpu:.1f}", share, explained))
    print_table(("Work", "Clock s", "CPU s", "Of the script's CPU", "Explained variance"), rows)


def _seconds(command: Sequence[object], folder: Path) -> tuple[float, float]:
    """On the clock, and of CPU time in the process and its children."""
    before = os.times()
    wall, _ = measure_process(command, environment(folder) | {"OPENBLAS_NUM_THREADS": "1"})
    after = os.times()
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def _explained_variance(folder: Path) -> float:
    with closing(Library(load_settings(environment(folder)))) as library:
        return float(library.catalogs.get().lens.variance.sum())
