"""One post from the records that several sources gave for it."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from echochamber.services.ingest.likeness import is_part_of
from echochamber.sources.records import PostRecord

_FILLED_IN = [field.name for field in fields(PostRecord) if field.name not in ("text", "html")]


def merge(records: Sequence[PostRecord]) -> PostRecord:
    """The first record, with its empty fields filled from the others and no one's words lost."""
    first, *others = records
    if not others:
        return first
    values: dict[str, Any] = {
        name: next(
            (value for one in records if _is_given(value := getattr(one, name))),
            getattr(first, name),
        )
        for name in _FILLED_IN
    }
    fullest = first
    for other in others:
        if _is_teaser_of(fullest.text, other.text):
            fullest = other
    shown, unshown = f"{values['title']}\n{fullest.text}", []
    for wording in (words for one in records for words in (one.title, one.text)):
        if wording not in shown and not is_part_of(wording, shown):
            unshown.append(wording)
            shown += f"\n{wording}"
    values["metadata"] = {
        key: value for one in records[::-1] for key, value in one.metadata.items()
    }
    values["other_wordings"] = unshown
    return PostRecord(**values, text=fullest.text, html=fullest.html)


def with_last_word(own: PostRecord, others: Sequence[PostRecord]) -> PostRecord:
    """A site may withdraw words from its own article, so only comments come from elsewhere."""
    return replace(own, comments=next((one.comments for one in (own, *others) if one.comments), []))


def edited(before: PostRecord | None, now: PostRecord, *, fetches_articles: bool) -> PostRecord:
    """A source's new record, with what it fetched last time and could not fetch now."""
    if now.comments is None:
        now = replace(now, comments=before.comments if before else [])
    if before and fetches_articles and len(now.text) < len(before.text) / 2:
        now = replace(now, text=before.text, html=before.html)
    return now


def _is_teaser_of(text: str, fuller: str) -> bool:
    return len(fuller) > 2 * len(text) or (len(fuller) > len(text) and is_part_of(text, fuller))


def _is_given(value: object) -> bool:
    """A side of 0 is the centre, and so is given."""
    return value is not False and value not in (None, "", [])
