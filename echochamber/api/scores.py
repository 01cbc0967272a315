"""Rankings, the map and the report."""

from dataclasses import asdict
from typing import Any

from flask import Response, jsonify

from echochamber.api.calls import Calls, caller, callers_view, is_admin_in_person, post_filter
from echochamber.http import limits
from echochamber.http.access import library
from echochamber.schemas import scores as schemas
from echochamber.schemas.common import PostSummary, Side
from echochamber.services.map.drawing import readers_map
from echochamber.services.map.word_cloud import word_cloud
from echochamber.services.reader import preferences
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.report.bubble import report
from echochamber.services.shelves.choosing import shelf
from echochamber.services.shelves.dissent import dissents
from echochamber.services.shelves.rerank import Item, rerank

calls = Calls("scores", __name__, description="What to read next, and where the reader stands.")

_SUMMARY, _SIDE = PostSummary(), Side()
_OVERRIDES = ("lens", "challenge", "map_view", "x_axis", "y_axis", "colour")


@calls.get("/scores")
@calls.arguments(schemas.ScoreQuery, location="query")
@calls.response(200, schemas.Scores)
def scores(query: dict[str, Any]) -> Response:
    """Rank unread posts, best first."""
    with viewpoint(library(), _caller_with(query)) as view:
        picks = shelf(
            view, query["strategy"], query["limit"], post_filter(query), vary=query["varied"]
        )
        threads = dissents(view) if query["strategy"] == "bridge" else []
    items = [
        _SUMMARY.dump(pick.post)
        | {
            name: getattr(pick, name)
            for name in ("score", "percentile", "reason", "distance", "is_new", "kind", "read_id")
        }
        | {"side": _SIDE.dump(pick.side)}
        for pick in picks
    ]
    replies = [{"post": _SUMMARY.dump(one.post), "comment": one.comment} for one in threads]
    return jsonify(lens=view.catalog.stored.name, items=items, dissents=replies)


@calls.post("/rerank")
@calls.arguments(schemas.RerankRequest, as_kwargs=True)
@calls.response(200, schemas.Reranking)
def rerank_items(history: list[dict], candidates: list[dict], **options: Any) -> dict[str, Any]:
    """Rank your own items. Nothing is stored."""
    limits.count_analysis()
    weights = library().weights.get()["leaning"]
    read, unread = ([_item(**fields) for fields in items] for items in (history, candidates))
    return {"items": rerank(read, unread, leaning_weights=weights, **options)}


@calls.get("/map")
@calls.arguments(schemas.MapQuery, location="query")
@calls.response(200, schemas.Map)
def get_map(query: dict[str, Any]) -> Response:
    """Get the map: about 2,000 dots, the density of the rest, topics, trail and centroid."""
    return jsonify(
        readers_map(
            library(), _caller_with(query), query["include"][:200], for_admin=is_admin_in_person()
        )
    )


@calls.get("/map/words")
@calls.for_any_reader
@calls.response(200, schemas.Cloud)
def cloud() -> dict[str, Any]:
    """Get the word cloud of the reader's history, or of the library before there is one."""
    with callers_view() as view:
        return {"items": [{"word": word, "size": size} for word, size in word_cloud(view)]}


@calls.get("/profile")
@calls.for_any_reader
@calls.response(200, schemas.Profile)
def profile() -> Response:
    """Get the reader's centroid and the bubble report."""
    with callers_view() as view:
        found = report(view)
    spots = [{"topic": spot.topic, "post": _SUMMARY.dump(spot.post)} for spot in found.blind_spots]
    figures = {name: value for name, value in vars(found).items() if name != "breadth"}
    return jsonify(figures | asdict(found.breadth) | {"blind_spots": spots})


def _caller_with(query: dict[str, Any]) -> Reader:
    overrides = {name: query[name] for name in _OVERRIDES if name in query}
    return preferences.with_overrides(library(), caller(), **overrides)


def _item(text: str, title: str | None = None, **others: Any) -> Item:
    return Item(f"{title}\n{text}" if title else text, **others)
