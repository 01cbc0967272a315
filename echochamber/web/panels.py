"""The panels beside an open post."""

from typing import Any

from flask import Blueprint, render_template, request

from echochamber.http import limits
from echochamber.http.access import current_view, library
from echochamber.schemas.analysis import PanelQuery
from echochamber.schemas.checking import checked
from echochamber.services.analysis.post_panels import panels_for
from echochamber.services.reader import browsing
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.stories.telling import other_coverage
from echochamber.store.posts import Content, Post
from echochamber.web.threads import reply_graph

pages = Blueprint("panels", __name__)


@pages.get("/posts/<id:post_id>/panels")
def show(post_id: int) -> str | tuple[str, int]:
    """A fragment that the page loads afterwards: first quickly, then with the neural model."""
    opened, turn = browsing.open_post(library(), post_id), library().stance_models.page_turn
    quick = "thorough" not in request.args
    if not (quick or turn.acquire(blocking=False)):
        return "", 202
    try:
        with current_view() as view:
            return render_template("post/panels.html", **panel_context(view, *opened, quick=quick))
    finally:
        if not quick:
            turn.release()


def panel_context(view: Viewpoint, post: Post, content: Content, *, quick: bool) -> dict[str, Any]:
    limits.count_analysis()
    question = checked(PanelQuery(), request.args).get("question", "").strip()
    found = panels_for(view, post, content, question, quick=quick)
    camps = found.argument.camps
    return {
        "post": post,
        "content": content,
        "panels": found,
        "coverage": other_coverage(view, post),
        "comment_by_id": {comment.id: comment for comment in content.comments},
        "graph": reply_graph(camps, content.comments) if camps and camps.split else None,
        "can_refine": quick
        and library().stance_models.has_neural
        and bool(found.question or camps),
    }
