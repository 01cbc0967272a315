"""My bubble, and the shelves as a feed."""

from datetime import UTC, datetime

from flask import Blueprint, Response, render_template

from echochamber.errors import NotReadyError
from echochamber.http.access import current_view, library
from echochamber.services.reader import sessions, visiting
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.report.bubble import WINDOW, report
from echochamber.services.shelves.choosing import shelf
from echochamber.services.stories.listing import first_told
from echochamber.text.times import from_seconds

pages = Blueprint("bubble", __name__)

_VISITS_SHOWN = 30
_STORIES_SHOWN = 8
# XML 1.0 has no way to write these, even escaped.
_NOT_XML = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF])


@pages.get("/bubble")
def bubble() -> str:
    try:
        with current_view() as view:
            recent = visiting.trail(view.connection, view.reader, _VISITS_SHOWN)
            found = report(view)
            rounded = first_told(view, found.stories_from_several_sides, _STORIES_SHOWN)
            return render_template(
                "bubble.html", report=found, recent=recent, window=WINDOW, stories=rounded
            )
    except NotReadyError:
        return render_template("bubble.html", report=None)


@pages.get("/feeds/<token>.atom")
def feed(token: str) -> Response:
    with viewpoint(library(), sessions.by_feed_token(library(), token)) as view:
        shelves = {
            "The other side": shelf(view, "bridge"),
            "Far from your reading": shelf(view, "distance"),
        }
        entries = {pick.post.id: (name, pick) for name, picks in shelves.items() for pick in picks}
    text = render_template("feed.xml", entries=entries.values(), when=_timestamp)
    return Response(text.translate(_NOT_XML), mimetype="application/atom+xml")


def _timestamp(seconds: float | None = None) -> str:
    moment = datetime.now(UTC) if seconds is None else from_seconds(seconds)
    return moment.isoformat(timespec="seconds")
