"""Large libraries made of real text."""

import random
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.harness import command, read_records, write_records

Record = dict[str, Any]


def spliced(articles: list[Record], count: int) -> Iterator[Record]:
    """Whole articles: one's opening half, and the closing half of another on its topic."""
    draw = random.Random(0)
    by_topic = groupby(
        sorted(articles, key=lambda one: one["gold_topic"]), lambda one: one["gold_topic"]
    )
    topics = {topic: list(group) for topic, group in by_topic}
    for number in range(count):
        first = draw.choice(articles)
        opening, closing = first["text"], draw.choice(topics[first["gold_topic"]])["text"]
        yield _like(
            first,
            number,
            first["title"],
            opening[: len(opening) // 2] + closing[len(closing) // 2 :],
        )


def excerpts(articles: list[Record], count: int) -> Iterator[Record]:
    """A title and a teaser's worth of words, from anywhere in an article."""
    draw = random.Random(0)
    for number in range(count):
        article = draw.choice(articles)
        start = draw.randrange(max(1, len(article["text"]) - 500))
        words = article["text"][start : start + 500].split()[1:-1]
        yield _like(article, number, " ".join(words[:9]), " ".join(words[9:]))


def build(
    data: Path, work: Path, make: Callable[[list[Record], int], Iterator[Record]], count: int
) -> Path:
    """The data folder of an imported and fitted library. It is made only once."""
    folder = work / f"{make.__name__}-{count}"
    report = folder / "built"
    if not report.exists():
        file = write_records(
            work / "posts.jsonl", make(read_records(data / "news/allsides.jsonl.xz"), count)
        )
        imported, fitted = command(folder, "import", file), command(folder, "fit-axes")
        report.write_text(
            f"{count:,} {make.__name__} posts ({file.stat().st_size / 1e6:.0f} MB): "
            f"import {imported[0]:.1f} s in {imported[1]:.0f} MB, "
            f"fit {fitted[0]:.1f} s in {fitted[1]:.0f} MB.\n"
        )
        file.unlink()
    print(report.read_text(), flush=True)
    return folder


def _like(article: Record, number: int, title: str, text: str) -> Record:
    day = date(2020, 1, 1) + timedelta(number % 2000)
    return {
        "id": number,
        "title": title or article["title"],
        "text": text,
        "outlet": article["outlet"],
        "published_at": str(day),
    }
