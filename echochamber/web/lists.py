"""Lists of posts: search results, unread and saved."""

from flask import Blueprint, render_template, request

from echochamber.http.access import current_reader, library
from echochamber.http.forms import whole_number
from echochamber.services.ingest import subscriptions
from echochamber.services.query.filters import PostFilter
from echochamber.services.reader import browsing

pages = Blueprint("lists", __name__)

_PAGE_LENGTH = 30


@pages.get("/search")
def search() -> str:
    query, page = request.args.get("q", "").strip(), None
    if query:
        page = browsing.list_posts(
            library(),
            current_reader(),
            query=query,
            limit=_PAGE_LENGTH,
            cursor=whole_number("cursor"),
        )
    return _render("search.html", query=query, page=page)


@pages.get("/unread")
def unread() -> str:
    source = whole_number("source")
    wanted = PostFilter([str(source)] if source else [])
    page = browsing.unread(
        library(), current_reader(), wanted, _PAGE_LENGTH, request.args.get("cursor", "")
    )
    return _render("unread.html", page=page, chosen=source, sources=subscriptions.listed(library()))


@pages.get("/saved")
def saved() -> str:
    return _render("saved.html", posts=browsing.marked(library(), current_reader(), "saved"))


def _render(template: str, **context: object) -> str:
    saved = browsing.saved_ids(library(), current_reader())
    return render_template(template, saved=saved, **context)
