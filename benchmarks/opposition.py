"""How often the best opposing argument is right, on questions that the stance model never saw."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import harness
from echochamber.config import load_settings
from echochamber.panels.stance import StanceModel, judge_many, judge_stance
from echochamber.services.analysis.opposition import chance_against, neighbours, opposing_posts
from echochamber.services.analysis.positions import Piece, Position
from echochamber.services.library import Library
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import Viewpoint, viewpoint
from echochamber.store import posts
from echochamber.training.stance.arguments import Argument
from echochamber.training.stance.corpus import OPINIONS, REBUTTALS, Part, read_corpus

# Which questions are held out depends on every file of arguments that the model was given.
FILES = ("stance/*", "cmv/train_*", "cmv/top1000*")
SOURCES = {"ProCon": "procon.tsv", "ChangeMyView": OPINIONS}
POSTS_TRIED = 100
BASELINE_POSTS_TRIED = 25
BASELINE_NEIGHBOURS = 20


def held_out(data: Path, part: Part) -> list[Argument]:
    corpus = read_corpus([path for pattern in FILES for path in sorted(data.glob(pattern))])
    return [one for one in corpus.part(part) if one.source in (*SOURCES.values(), REBUTTALS)]


def records(arguments: Sequence[Argument]) -> Iterator[dict[str, Any]]:
    """No post is told its question. Only a ChangeMyView post has a title."""
    for number, argument in enumerate(arguments):
        title = f"CMV: {argument.case.question}" if argument.source == OPINIONS else ""
        yield {"id": number, "title": title, "text": argument.case.text}


def open_library(folder: Path, arguments: Sequence[Argument]) -> Library:
    if not folder.exists():
        file = harness.write_records(folder.with_suffix(".jsonl"), records(arguments))
        harness.command(folder, "import", file)
        harness.command(folder, "fit-axes")
    return Library(load_settings(harness.environment(folder)))


def most_opposed(view: Viewpoint, piece: Piece, position: Position) -> Piece | None:
    """The baseline: of the nearest posts, the one that is furthest on the other side."""
    nearest = neighbours(view, piece.post)[:BASELINE_NEIGHBOURS]
    texts = [one.whole for one in nearest]
    judged = judge_many(model_of(view), position.question, texts, sentences=False)
    rival, stance = max(
        zip(nearest, judged, strict=True), key=lambda pair: chance_against(position, pair[1])
    )
    return None if stance.label in ("unsure", position.stance.label) else rival


def model_of(view: Viewpoint) -> StanceModel:
    return view.library.stance_models.ask(view.library.weights.read(view.connection), lambda m: m)


def measure(view: Viewpoint, arguments: Sequence[Argument], name: str) -> list[list[object]]:
    stored = posts.by_id(view.connection, view.catalog.ids.tolist())
    gold = {key: arguments[int(post.external_id or 0)] for key, post in stored.items()}
    sides = {(one.case.question, one.pro) for one in arguments}
    tried = [key for key, argument in gold.items() if argument.source == SOURCES[name]]
    tried = random.Random(0).sample(tried, min(POSTS_TRIED, len(tried)))
    ours, baseline, seconds = {}, {}, []
    for key in tried:
        piece = Piece(stored[key], posts.contents(view.connection, [key])[key])
        question, started = gold[key].case.question, time.perf_counter()
        position = Position(question, judge_stance(model_of(view), question, piece.whole))
        found = opposing_posts(view, piece.post, None if piece.post.title else position)
        seconds.append(time.perf_counter() - started)
        ours[key] = found[0].post.id if found else None
        if len(baseline) < BASELINE_POSTS_TRIED:
            is_sure = position.stance.label != "unsure"
            rival = most_opposed(view, piece, position) if is_sure else None
            baseline[key] = rival.post.id if rival else None
    print(f"{name}: a search takes {median(seconds):.2f} s, at most {max(seconds):.1f} s.")

    def row(method: str, answers: dict[int, int | None]) -> list[object]:
        pairs = [(gold[key], gold[other]) for key, other in answers.items() if other]
        same = [(a, b) for a, b in pairs if a.case.question == b.case.question]
        possible = sum((gold[k].case.question, not gold[k].pro) in sides for k in answers)
        right = sum(a.pro != b.pro for a, b in same)
        return [name, method, len(answers), possible, len(pairs), len(same), right]

    return [row("the panel", ours), row("most opposed of 20 neighbours", baseline)]


def run(data: Path, work: Path) -> None:
    arguments = held_out(data, "test")
    print(f"{len(arguments):,} posts on {len({one.case.question for one in arguments})} questions.")
    with (
        closing(open_library(work / "opposition", arguments)) as library,
        viewpoint(library, Reader()) as view,
    ):
        rows = [row for name in SOURCES for row in measure(view, arguments, name)]
    headings = ["Posts", "Method", "Tried", "Have a known opponent", "Offered"]
    harness.print_table([*headings, "On the same question", "And opposed"], rows)
