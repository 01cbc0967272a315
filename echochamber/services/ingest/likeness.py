"""Whether two records are one post. docs/identity.md gives these rules in words."""

import re
from collections import Counter
from itertools import pairwise

from echochamber.sources.addresses import canonical_url
from echochamber.sources.records import PostRecord

_WORD = re.compile(r"\w+")
_SITE_AFTER_TITLE = re.compile(r"\s+[-–—|·]\s+[^-–—|·]{1,40}$")
_TEASER_ENDING = re.compile(r"(?:…|\.\.\.).{0,40}$", re.DOTALL)
_SHARED_WORDS, _SHARED_PAIRS = 0.8, 0.5
_FEWEST_WORDS_OF_AN_EXCERPT = 5
_OWN_LINK_WEIGHT = 3
"""An id and a link of its own outweigh a new title, text and date together."""


def edit_score(before: PostRecord, now: PostRecord, *, has_own_link: bool) -> float:
    """Above 0 if `now` is an edit of `before`, given that the two share an id or a link.

    Each field that agrees counts for it and each that differs against it, and a tie is an edit.
    `has_own_link` says that besides an id they share a link that no other post of theirs has.
    """
    wording = [
        _alike(one, other)
        for one, other in ((before.title, now.title), (before.text, now.text))
        if one and other
    ]
    agreeing = wording.count(True) + _OWN_LINK_WEIGHT * has_own_link
    if not agreeing:
        return 0
    dates = [before.published_at == now.published_at] * bool(
        before.published_at and now.published_at
    )
    differing = [*wording, *dates].count(False) + _has_moved(before, now)
    differing += _differ(before.author, now.author) + _differ(before.question, now.question)
    return agreeing + dates.count(True) - differing + 0.5


def is_replaced(before: PostRecord, now: PostRecord) -> bool:
    """Whether a service has given an old id to another article."""
    return _has_moved(before, now) and before.title != now.title


def is_same_article(one: PostRecord, other: PostRecord, *, is_a_page: bool) -> bool:
    """For two sources' records that share a link. A site's front page proves nothing by itself."""
    if not (one.text and other.text):
        return is_a_page or _same_title(one.title, other.title)
    return _same_title(one.title, other.title) or _alike(one.text, other.text)


def is_same_message(one: PostRecord, other: PostRecord) -> bool:
    """For records with the same words and no link. The same words may answer two questions."""
    if one.external_id or (one.author and one.published_at):
        return not _differ(one.question, other.question)
    pairs = [
        (one.question, other.question),
        (one.leaning, other.leaning),
        (one.link_url, other.link_url),
    ]
    pairs += [(value, other.metadata.get(name)) for name, value in one.metadata.items()]
    return not any(_differ(*pair) for pair in pairs)


def is_part_of(excerpt: str, whole: str) -> bool:
    """Whatever the case and the punctuation, and less a teaser's "… Read more"."""
    part = " ".join(_words(_TEASER_ENDING.sub("", excerpt)))
    return f" {part}" in f" {' '.join(_words(whole))}"


def _alike(one: str, other: str) -> bool:
    """The same but for a correction, or one is an excerpt of the other."""
    if one == other:
        return True
    short, long = sorted((one, other), key=len)
    few, many = _words(short), _words(long)
    if few and few == many:
        return True
    if len(few) >= _FEWEST_WORDS_OF_AN_EXCERPT and is_part_of(short, long):
        return True
    return (
        _shared(Counter(few), Counter(many)) >= _SHARED_WORDS
        and _shared(Counter(pairwise(few)), Counter(pairwise(many))) >= _SHARED_PAIRS
    )


def _shared(one: Counter, other: Counter) -> float:
    return (one & other).total() / max(one.total(), other.total(), 1)


def _same_title(one: str, other: str) -> bool:
    """One of them may have the site's name after it."""
    bare = [_SITE_AFTER_TITLE.sub("", title) for title in (one, other)]
    pairs = ((one, other), (bare[0], other), (one, bare[1]))
    return bool(one) and (one == other or any(_words(a) == _words(b) != [] for a, b in pairs))


def _has_moved(before: PostRecord, now: PostRecord) -> bool:
    return bool(before.url and now.url and canonical_url(before.url) != canonical_url(now.url))


def _differ(one: object, other: object) -> bool:
    """A table holds as text what JSON holds as a number."""
    return one is not None and other is not None and one != other and str(one) != str(other)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
