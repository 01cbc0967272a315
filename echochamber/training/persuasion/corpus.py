"""Posts and reply pairs from the Cornell ChangeMyView release, whole or in parts."""

import html
import io
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from echochamber.panels.rows import Row, as_row, json_rows, reading
from echochamber.text.files import open_binary
from echochamber.text.lexicon import english_words
from echochamber.training.persuasion.reddit_html import to_markdown

# Enough of a reply to know it again in another sample, whatever became of its formatting.
_OPENING_WORDS = 12


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    held_out: bool
    """From one of the publishers' `heldout_` files."""

    @property
    def post(self) -> str:
        """Examples of one post share this key. The samples carry no ids."""
        return " ".join(english_words(self.title)) or self.title


@dataclass(frozen=True)
class Opinion(Example):
    changed: bool


@dataclass(frozen=True)
class Pair(Example):
    """The root replies only: how long a path grows depends on whether the author answers."""

    winner: str
    loser: str


def read_opinions(paths: Sequence[Path]) -> list[Opinion]:
    opinions = (
        Opinion(
            row.get("title", str),
            html.unescape(row.get("selftext", str)),
            held_out,
            row.get("delta_label", bool),
        )
        for row, held_out in _rows(paths, "_op_data")
    )
    return list(dict.fromkeys(opinions))


def read_pairs(paths: Sequence[Path]) -> list[Pair]:
    """Of a pair that occurs twice, the copy with more of the post's text is kept."""
    pairs: dict[tuple[str, ...], Pair] = {}
    for row, held_out in _rows(paths, "_pair_data"):
        pair = Pair(
            row.get("op_title", str),
            _with_line_breaks(html.unescape(row.get("op_text", str, ""))),
            held_out,
            _root_reply(row, "positive"),
            _root_reply(row, "negative"),
        )
        key = (_opening(pair.winner), _opening(pair.loser))
        if key not in pairs or len(pair.text) > len(pairs[key].text):
            pairs[key] = pair
    return list(pairs.values())


def _rows(paths: Sequence[Path], member_mark: str) -> Iterator[tuple[Row, bool]]:
    for path in paths:
        with reading(path):
            for name, lines in _files(path, member_mark):
                yield from ((row, name.startswith("heldout")) for row in json_rows(lines, name))


def _files(path: Path, member_mark: str) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The file itself or, streamed from an archive, the members for one task."""
    if not {".tar", ".tgz", ".tbz2"}.intersection(path.suffixes):
        with open_binary(path) as file:
            yield path.name, file
        return
    with open_binary(path) as file, tarfile.open(fileobj=file, mode="r|") as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            wanted = member_mark in name and member.isfile() and not name.startswith(".")
            if wanted and (content := archive.extractfile(member)):
                with open_binary(io.BytesIO(content.read())) as lines:
                    yield name, lines


def _root_reply(row: Row, side: str) -> str:
    comments = Row(row.get(side, dict), row.place).get("comments", list)
    if not comments:
        raise row.fault(f"`{side}` has no comments")
    root = as_row(comments[0], row.place)
    if "body_html" in root.fields and "body" not in root.fields:
        return to_markdown(html.unescape(root.get("body_html", str)))
    return html.unescape(root.get("body", str))


def _with_line_breaks(text: str) -> str:
    """One sample has a space for each line break, which would hide where a quote ends."""
    return text if "\n" in text else text.replace("  ", "\n\n")


def _opening(reply: str) -> str:
    return " ".join(english_words(reply)[:_OPENING_WORDS])
