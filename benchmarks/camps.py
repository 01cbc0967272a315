"""Speed of the stance and camps panels, and how often a split is found where none is expected."""

import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

from threadpoolctl import threadpool_limits

from echochamber.panels.camps import find_camps
from echochamber.panels.stance import BundledStance, judge_stance, question_for, same_side
from echochamber.text.comments import Comment
from echochamber.training.camps.predicates import read_predicates
from echochamber.training.camps.rule_weights import learn
from echochamber.training.records import read_records
from echochamber.training.stance.arguments import read_arguments

MODEL = BundledStance()
LONG_THREAD = 5_000


def report_time(
    name: str, call: Callable[[], object], repeats: int = 11, cached: bool = False
) -> None:
    call()
    seconds = []
    for _ in range(repeats):
        if not cached:
            MODEL._loaded().cache_clear()
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    print(f"{name}: {1000 * median(seconds):.1f} ms")


def time_stance(data: Path) -> None:
    arguments = read_arguments([data / "stance/procon.tsv"])
    question, first = arguments[0].case
    texts = [argument.case.text for argument in arguments]
    article = " ".join(" ".join(texts[:100]).split()[:3000])
    report_time("Stance of an argument", lambda: judge_stance(MODEL, question, first))
    report_time("Stance of 3,000 words", lambda: judge_stance(MODEL, question, article))
    report_time("Same side, no question", lambda: same_side(MODEL, first, texts[1]))
    report_time("Suggested question", lambda: question_for("A long read", article))


def time_predicates(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(data / "debates/psl-predicates.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        fold = Path(folder, "abortion/0")
        joint = learn([read_predicates(fold / "train")[0].graph])
        report_time(
            "One fold's test files to answers",
            lambda: joint.infer(read_predicates(fold / "test")[0].graph.evidence),
        )


def time_long_thread(data: Path) -> None:
    """Real threads on one question, joined. An author for each comment is the worst case."""
    question = "Should abortion be legal?"
    threads = [row.fields for row in read_records(data / "debates/4forums.jsonl.xz")]
    records = [c for t in threads if t["question"] == question for c in t["comments"]][:LONG_THREAD]
    named = [Comment(**record) for record in records]
    for name, cached in (("200 forum comments", False), ("The same again", True)):
        report_time(name, lambda: find_camps(MODEL, named[:200], question), 3, cached)
    nameless = [Comment(**record | {"author": None}) for record in records]
    for name, comments in (("their own authors", named), ("no names", nameless)):
        report_time(
            f"{len(comments):,} forum comments, {name}",
            lambda comments=comments: find_camps(MODEL, comments, question),
            repeats=3,
        )


def count_splits(data: Path) -> None:
    pictures = [
        list(flattened(row.fields["comments"]))
        for row in read_records(data / "imgur/posts.jsonl.xz")
    ]
    debates = [
        [Comment(**record) for record in row.fields["comments"]]
        for row in read_records(data / "debates/4forums.jsonl.xz")
    ]
    for name, threads in (("imgur", pictures), ("4forums", debates)):
        share = mean(find_camps(MODEL, comments, None).split for comments in threads)
        print(f"Split found with no question, {len(threads):,} {name} threads: {share:.1%}")


def flattened(tree: list[dict[str, Any]]) -> Iterator[Comment]:
    for node in tree:
        yield Comment(str(node["id"]), str(node["parent_id"]), None, node["comment"])
        yield from flattened(node["children"])


def run(data: Path, _work: Path) -> None:
    with threadpool_limits(1):
        for benchmark in (time_stance, time_predicates, time_long_thread, count_splits):
            benchmark(data)
