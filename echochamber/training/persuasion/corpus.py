"""Posts and reply pairs from the Cornell ChangeMyView release, whole or in parts."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from echochamber.sources.files.streams import TextFile
from echochamber.text.lexicon import english_words
from echochamber.training.persuasion.reddit_html import to_markdown
from echochamber.training.records import (
    Record,
    archive_members,
    is_archive,
    read_records,
    records_in,
)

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
            record.get("title", str),
            html.unescape(record.get("selftext", str)),
            held_out,
            record.get("delta_label", bool),
        )
        for record, held_out in _records(paths, "_op_data")
    )
    return list(dict.fromkeys(opinions))


def read_pairs(paths: Sequence[Path]) -> list[Pair]:
    """Of a pair that occurs twice, the copy with more of the post's text is kept."""
    pairs: dict[tuple[str, ...], Pair] = {}
    for record, held_out in _records(paths, "_pair_data"):
        pair = Pair(
            record.get("op_title", str),
            _with_line_breaks(html.unescape(record.get("op_text", str, ""))),
            held_out,
            _root_reply(record, "positive"),
            _root_reply(record, "negative"),
        )
        key = (_opening(pair.winner), _opening(pair.loser))
        if key not in pairs or len(pair.text) > len(pairs[key].text):
            pairs[key] = pair
    return list(pairs.values())


def _records(paths: Sequence[Path], member_mark: str) -> Iterator[tuple[Record, bool]]:
    """Each with whether it is held out. Of an archive, only the marked members are read."""

    def is_wanted(name: str) -> bool:
        return member_mark in name and not name.startswith(".")

    for path in paths:
        files: Iterable[tuple[str, Iterator[Record]]] = [(path.name, read_records(path))]
        if is_archive(path):
            files = (
                (place.name, records_in(TextFile(stream, place.name)))
                for place, stream in archive_members(path, is_wanted)
            )
        for name, records in files:
            yield from ((record, name.startswith("heldout")) for record in records)


def _root_reply(record: Record, side: str) -> str:
    comments = Record(record.get(side, dict), record.place).get("comments", list)
    if not comments:
        raise record.fault(f"`{side}` has no comments")
    root = Record.of(comments[0], record.place)
    if "body_html" in root.fields and "body" not in root.fields:
        return to_markdown(html.unescape(root.get("body_html", str)))
    return html.unescape(root.get("body", str))


def _with_line_breaks(text: str) -> str:
    """One sample has a space for each line break, which would hide where a quote ends."""
    return text if "\n" in text else text.replace("  ", "\n\n")


def _opening(reply: str) -> str:
    return " ".join(english_words(reply)[:_OPENING_WORDS])
