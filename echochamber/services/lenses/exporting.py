"""Positions, clusters, loadings and sides as tables."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson

from echochamber.atomic_writes import replacing
from echochamber.errors import InputError
from echochamber.services.library import Library
from echochamber.services.reader.model import Reader
from echochamber.services.reader.preferences import with_overrides
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.viewpoint import Viewpoint, viewpoint
from echochamber.store import posts
from echochamber.store.posts import Post
from echochamber.text.times import from_seconds

Table = tuple[list[str], Iterator[list[Any]]]

_POSTS_AT_A_TIME = 2000
_POST_COLUMNS = ["id", "external_id", "title", "url", "outlet", "author", "published_at"]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def export_table(library: Library, what: str, path: Path, lens: str | None) -> int:
    """Returns the number of rows."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise InputError(f"{path.name} must end in {', '.join(_WRITERS)}, which sets the format.")
    with (
        viewpoint(library, with_overrides(library, Reader(), lens=lens)) as view,
        replacing(path) as unfinished,
        unfinished.open("wb") as file,
    ):
        return write(*_table(view, what), file)


def _table(view: Viewpoint, what: str) -> Table:
    """The column names, and the rows."""
    catalog, lens = view.catalog, view.catalog.lens
    axes = [f"axis_{number}" for number in range(1, lens.axes + 1)]
    if what == "loadings":
        weights = _digits(lens.components.T)
        return ["word", *axes], (
            [word, *row] for word, row in zip(lens.words, weights, strict=True)
        )

    def figures(rows: np.ndarray) -> list[list[Any]]:
        if what == "positions":
            return _digits(catalog.positions[rows])
        if what == "clusters":
            return [
                [topic + 1, lens.topic_labels[topic]] for topic in catalog.topics[rows].tolist()
            ]
        return [[s.value, s.label, s.confidence, s.basis] for s in described_at(view, rows)]

    headings = {
        "positions": axes,
        "clusters": ["cluster", "cluster_label"],
        "sides": ["side", "side_label", "side_confidence", "side_basis"],
    }
    ours = _POST_COLUMNS + headings[what]
    live = np.flatnonzero(catalog.live)
    parts = np.array_split(live, len(live) // _POSTS_AT_A_TIME + 1)
    theirs: dict[str, None] = {}
    for part in parts:
        for metadata in posts.metadata(view.connection, catalog.ids[part].tolist()).values():
            theirs |= dict.fromkeys(metadata)

    def rows() -> Iterator[list[Any]]:
        for part in parts:
            found = view.posts_at(part)
            metadata = posts.metadata(view.connection, catalog.ids[part].tolist())
            for row, values in zip(part.tolist(), figures(part), strict=True):
                if post := found.get(row):
                    yield [*_about(post), *values, *map(metadata[post.id].get, theirs)]

    return ours + [f"original {name}" if name in ours else name for name in theirs], rows()


def _write_json_lines(names: list[str], rows: Iterator[list[Any]], file: BinaryIO) -> int:
    count = 0
    for row in rows:
        file.write(
            orjson.dumps(dict(zip(names, row, strict=True)), option=orjson.OPT_APPEND_NEWLINE)
        )
        count += 1
    return count


def _write_csv(names: list[str], rows: Iterator[list[Any]], file: BinaryIO, delimiter: str) -> int:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(map(_cell, names))
    count = 0
    for row in rows:
        writer.writerow([value if type(value) is float else _cell(value) for value in row])
        count += 1
    text.detach()
    return count


def _cell(value: Any) -> Any:
    """A spreadsheet must not take anyone's text for a formula."""
    if isinstance(value, dict | list):
        return orjson.dumps(value).decode()
    if isinstance(value, str) and (value[:1] + value.lstrip()[:1]).strip(" ").startswith(
        _FORMULA_STARTS
    ):
        is_number = value.lstrip("-").replace(".", "", 1).isdecimal() and not value.startswith("--")
        return value if is_number else f"'{value}"
    return value


def _about(post: Post) -> list[Any]:
    when = None if post.published_at is None else from_seconds(post.published_at).isoformat()
    return [post.id, post.external_id, post.heading, post.url, post.outlet, post.author, when]


def _digits(values: np.ndarray) -> list[list[float]]:
    """Without the noise that widening float32 adds."""
    return values.astype(float).round(9).tolist()


_WRITERS: dict[str, Callable[..., int]] = {
    ".csv": partial(_write_csv, delimiter=","),
    ".tsv": partial(_write_csv, delimiter="\t"),
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
}
