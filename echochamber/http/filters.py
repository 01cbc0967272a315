"""A request's checked parameters, as the part of the library that they name."""

from typing import Any

from echochamber.http.access import is_admin, library
from echochamber.services.groups.parts import Part
from echochamber.services.ingest import subscriptions
from echochamber.services.query.filters import PostFilter


def post_filter(query: dict[str, Any]) -> PostFilter:
    names = query.get("source", ())
    return PostFilter(
        tuple(names if is_admin() else subscriptions.public_numbers(library(), names)),
        tuple(query.get("outlet", ())),
        query.get("since"),
        query.get("until"),
        tuple(post_id for group in query.get("excluded", ()) for post_id in group),
    )


def part_of(query: dict[str, Any]) -> Part:
    words = query.get("q", "").strip()
    return Part(post_filter(query), words, query.get("topic"), query.get("story"))
