"""Two groups of posts, and the phrases that set them apart."""

from dataclasses import dataclass

import numpy as np

from echochamber.errors import InputError, TooLargeError
from echochamber.services.groups import facets
from echochamber.services.groups.parts import Part, topic_place, within
from echochamber.services.reader.sides import sides_at, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import posts
from echochamber.store.posts import Post
from echochamber.text.contrast import Difference, Group, contrast

MOST_POSTS = 5000
"""Of each group. Past it, a comparison has to be of a sample."""

OPTIONS = ("by", "a", "b", "limit", "sample")

_PERIOD_HINT = "such as 2019, 2019-03, 2019-03-31 or 2019-03..2020"


@dataclass(frozen=True)
class Finding:
    difference: Difference
    post: Post
    """That its example is from."""


@dataclass(frozen=True)
class Compared:
    name: str
    posts: int
    read: int
    """Fewer than `posts` in a sample."""
    estimated: int
    """How many of `posts` are in this camp only by an estimate."""
    findings: list[Finding]


@dataclass(frozen=True)
class Comparison:
    by: str
    a: Compared
    b: Compared


def choices(view: Viewpoint, *, for_admin: bool) -> list[str]:
    return [*facets.choices(view, for_admin=for_admin), "period"]


def compare(
    view: Viewpoint,
    part: Part,
    by: str = "side",
    a: str | None = None,
    b: str | None = None,
    *,
    limit: int = 20,
    sample: int | None = None,
    for_admin: bool = False,
) -> Comparison:
    """Sides are by default the two camps. With no `b`, `a` is set against all the other posts."""
    by = facets.resolve(by, choices(view, for_admin=for_admin))
    if by == "side" and not (a or b):
        a, _, b, _ = wing_names(view)
    if not a:
        raise InputError(f"Name the first {by.removeprefix(facets.COLUMN)} to compare.")
    rows = np.flatnonzero(within(view, part))
    if not len(rows):
        raise InputError("No post is in this topic, story, search and span of days.")
    if by == "topic":
        a, b = _topic_name(view, a), b and _topic_name(view, b)
    in_a = _members(view, rows, by, a)
    in_b = _members(view, rows, by, b) if b else ~in_a
    if (in_a & in_b).any():
        raise InputError(f"“{a}” and “{b}” have posts in common. Choose two that do not.")
    if not in_b.any():
        raise InputError(f"Every post here is of “{a}”, so there is nothing to compare it with.")
    groups = rows[in_a], rows[in_b]
    read = [_to_read(group, sample) for group in groups]
    texts = posts.texts(view.connection, view.catalog.ids[np.concatenate(read)].tolist())
    first, second = (
        Group(
            [texts.get(key, "") for key in view.catalog.ids[own].tolist()],
            view.catalog.outlets_of(own),
        )
        for own in read
    )
    languages = filter(None, map(view.catalog.language_of, np.concatenate(read)))
    differences = contrast(first, second, limit, sorted(set(languages)))
    both = zip((a, b or "the rest"), groups, read, differences, strict=True)
    return Comparison(by, *(_compared(view, by, *one) for one in both))


def _topic_name(view: Viewpoint, given: str) -> str:
    is_number = given.isascii() and given.isdecimal() and len(given) < 16
    return view.topic_names[topic_place(view, int(given))] if is_number else given


def _members(view: Viewpoint, rows: np.ndarray, by: str, name: str) -> np.ndarray:
    """A mask over `rows`."""
    if by == "period":
        start, end = _period(name)
        dates = view.catalog.published[rows]
        mask, hint = (dates >= start) & (dates < end), ""
    else:
        facet = facets.facet(view, by, rows)
        mask = view.catalog.from_outlets([name])[rows] if by == "outlet" else facet.having(name)
        known = "; ".join(f"{one} ({size:,})" for one, size in list(facet.sizes().items())[:8])
        hint = f" The largest groups are {known}." if known else ""
    if not mask.any():
        raise InputError(f"None of these {len(rows):,} posts is of “{name}”.{hint}")
    return mask


def _period(text: str) -> tuple[float, float]:
    """From its first second up to, but not including, the end. Times are UTC."""
    first, _, last = (one.strip() for one in text.partition(".."))
    try:
        if not all(len(one) in (4, 7, 10) and one[0].isdigit() for one in (first, last or first)):
            raise ValueError(text)
        ends = np.datetime64(first), np.datetime64(last or first) + 1
    except ValueError:
        raise InputError(f"“{text}” is not a period, {_PERIOD_HINT}.") from None
    start, end = (float(one.astype("datetime64[s]").astype(int)) for one in ends)
    return start, end


def _to_read(rows: np.ndarray, sample: int | None) -> np.ndarray:
    if sample:
        return np.sort(np.random.default_rng(0).permutation(rows)[: min(sample, MOST_POSTS)])
    if len(rows) > MOST_POSTS:
        raise TooLargeError(
            f"A group may have {MOST_POSTS:,} posts, and one of these has {len(rows):,}. Keep to a "
            "topic, a search or some dates, or compare a random `sample` of each."
        )
    return rows


def _compared(
    view: Viewpoint, by: str, name: str, rows: np.ndarray, read: np.ndarray, found: list[Difference]
) -> Compared:
    sources = read[[one.example_index for one in found]]
    by_row = view.posts_at(sources)
    findings = [Finding(one, by_row[row]) for one, row in zip(found, sources.tolist(), strict=True)]
    sides = sides_at(view, rows).describe(wing_names(view)) if by == "side" else ()
    return Compared(name, len(rows), len(read), sum(side.is_estimate for side in sides), findings)
