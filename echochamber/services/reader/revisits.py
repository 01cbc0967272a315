"""Counting a page once, however often it was opened."""

import re
from collections.abc import Iterator, Sequence

from echochamber.store.sessions.visits import Visit

_COUNTER = re.compile(r"\s*[(\[][\d,.+]+[)\]]\s*")
"""As in "Inbox (3)"."""
_AFTER_THE_PATH = re.compile(r"[?#].*")


def distinct_pages(newest_first: Sequence[Visit], *, by_title: bool) -> Iterator[Visit]:
    """The latest visit to each page.

    Webmail gives one page many titles, and many addresses that differ after the path.
    With `by_title`, all of an outlet's pages that have one title are one too.
    """
    seen: set[object] = set()
    for visit in newest_first:
        names: list[object] = [visit.post_id or visit.match_key]
        if visit.title:
            place = visit.outlet if by_title else _AFTER_THE_PATH.sub("", visit.match_key or "")
            names.append((place, _COUNTER.sub("", visit.title)))
        if seen.isdisjoint(names):
            yield visit
        seen.update(names)
