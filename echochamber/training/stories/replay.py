"""Posts with known stories, replayed as if they had arrived over the last few days."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from echochamber.sources.dates import date_or_none
from echochamber.store.stories import TEASER_CHARACTERS, Teaser
from echochamber.training.records import read_records

DAY = 86_400


@dataclass(frozen=True)
class Labelled:
    story: str
    title: str
    text: str
    outlet: str | None
    dated_at: float
    side: str | None = None
    topic: str | None = None

    @property
    def is_held_out(self) -> bool:
        """Half of the stories are never trained on."""
        return zlib.crc32(self.story.encode()) % 2 == 1

    @property
    def teaser(self) -> Teaser:
        return Teaser(self.title, self.text[:TEASER_CHARACTERS], self.outlet, "en", self.dated_at)


def read_labelled(path: Path) -> list[Labelled]:
    """A record with no `gold_story` is a story of its own."""
    return [
        Labelled(
            record.get("gold_story", str, "") or record.get("id", str),
            record.get("title", str),
            record.get("text", str, ""),
            record.get("outlet", str, "") or None,
            date.timestamp() if (date := date_or_none(record.fields.get("published_at"))) else 0,
            record.get("gold_leaning", str, "") or None,
            record.get("gold_topic", str, "") or None,
        )
        for record in read_records(path)
    ]


def squeezed(posts: Sequence[Labelled], days: float, draw: np.random.Generator) -> list[Labelled]:
    """Into the days before time 0. A story's posts share a date, so each is moved back a little."""
    dates = np.array([post.dated_at for post in posts])
    moved = (dates - dates.max()) / np.ptp(dates) * days - draw.random(len(posts))
    return [replace(post, dated_at=DAY * day) for post, day in zip(posts, moved, strict=True)]


def replay_teasers(
    posts: Sequence[Labelled], draw: np.random.Generator, days: float = 7
) -> list[Labelled]:
    return [post for post in squeezed(posts, days, draw) if draw.random() > 0.2]


def replay_headlines(
    posts: Sequence[Labelled], draw: np.random.Generator, share: float = 1 / 6
) -> list[Labelled]:
    hosts = sorted({post.outlet or "" for post in posts})
    kept = set(draw.permutation(hosts)[: int(share * len(hosts))].tolist())
    return squeezed([post for post in posts if post.outlet in kept], 2, draw)


def scattered(
    posts: Sequence[Labelled],
    stories: int,
    days: float,
    draw: np.random.Generator,
    *,
    spread: float = 1,
    alone: bool = False,
) -> list[Labelled]:
    """Some undated stories, each on a random day. `alone` takes one post of each, as noise."""
    by_story = defaultdict(list)
    for post in posts:
        by_story[post.story].append(post)
    found = []
    for story in draw.permutation(list(by_story))[:stories]:
        members, day = by_story[story], draw.random() * days
        kept = (
            [members[draw.integers(len(members))]]
            if alone
            else [one for one in members if draw.random() > 0.2]
        )
        found += [replace(one, dated_at=-DAY * (day + spread * draw.random())) for one in kept]
    return found


def unrelated(
    posts: Sequence[Labelled], count: int, days: float, draw: np.random.Generator, *, topics: int
) -> list[Labelled]:
    """Posts on a few topics, brought together. They were written weeks apart, so are no story."""
    chosen = {posts[place].topic for place in draw.integers(len(posts), size=topics)}
    candidates = (posts[place] for place in draw.permutation(len(posts)))
    one_a_fortnight = {
        (post.topic, post.dated_at // (14 * DAY)): post
        for post in candidates
        if post.topic in chosen and post.dated_at
    }
    return scattered(list(one_a_fortnight.values()), count, days, draw, alone=True)


def with_reprints(
    posts: Sequence[Labelled], share: float, draw: np.random.Generator
) -> list[Labelled]:
    """That share of the posts appears in a second outlet too, as wire reports do."""
    copied = (post for post in posts if post.text and draw.random() < share)
    return [*posts, *(replace(post, outlet=None, dated_at=post.dated_at + 3600) for post in copied)]


def bare(posts: Sequence[Labelled], share: float, draw: np.random.Generator) -> list[Labelled]:
    """With that share cut down to their headlines."""
    return [replace(post, text="") if draw.random() < share else post for post in posts]


def b_cubed(found: Sequence[Hashable], posts: Sequence[Labelled]) -> tuple[float, float, float]:
    """Precision, recall and F1 over the held-out posts. `found` names each post's group."""
    pairs = [(group, post.story) for group, post in zip(found, posts, strict=True)]
    both, groups, stories = Counter(pairs), Counter(found), Counter(post.story for post in posts)
    scored = [pair for pair, post in zip(pairs, posts, strict=True) if post.is_held_out]
    precision = float(np.mean([both[pair] / groups[pair[0]] for pair in scored]))
    recall = float(np.mean([both[pair] / stories[pair[1]] for pair in scored]))
    return precision, recall, 2 * precision * recall / (precision + recall)
