"""The panels, run on any text with this library's weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, TypeVar

from echochamber.panels import camps, persuasion, requests
from echochamber.panels import stance as stances
from echochamber.panels.stance.questions import is_answerable
from echochamber.services.analysis.positions import Position, position_on
from echochamber.services.library import Library
from echochamber.services.reader.browsing import open_post
from echochamber.sources.comment_trees import read_comments

T = TypeVar("T")


def stance(library: Library, question: str, text: str) -> stances.Stance:
    return _ask(library, lambda model: stances.judge_stance(model, question, text))


def position(library: Library, title: str, text: str, asked: str) -> Position | None:
    """On the question that is asked, or else on a suggested one if the text takes a side on it."""
    found = stances.question_for(title, text)
    question = asked or (found.question if found and is_answerable(found.question) else None)
    if not question:
        return None
    judged = _ask(library, lambda model: position_on(model, question, title, text))
    return judged if asked or judged.is_believable(title) else None


def stance_note(library: Library) -> str:
    return _ask(library, lambda model: model.accuracy_note)


def same_side(library: Library, a: str, b: str, question: str | None = None) -> stances.SameSide:
    return _ask(library, lambda model: stances.same_side(model, a, b, question or None))


def malleability(library: Library, text: str, title: str = "") -> persuasion.Malleability:
    return persuasion.judge_malleability(title, text, library.weights.get()["malleability"])


def compare_replies(
    library: Library, a: str, b: str, title: str = "", text: str = ""
) -> persuasion.Comparison:
    return persuasion.compare_replies(title, text, a, b, library.weights.get()["persuasion"])


def request(
    library: Library,
    text: str = "",
    title: str = "",
    created_at: datetime | None = None,
    requester: Mapping[str, Any] | None = None,
) -> requests.RequestOutlook:
    return requests.judge_request(
        title, text, created_at, requester, library.weights.get()["request"]
    )


def thread(library: Library, comments: Sequence[Any], question: str | None = None) -> camps.Camps:
    """`comments` are in the import format, flat or nested."""
    parsed, weights = read_comments(comments), library.weights.get()["thread"]
    return _ask(library, lambda model: camps.find_camps(model, parsed, question or None, weights))


def inputs_of_post(library: Library, post_id: int) -> dict[str, Any]:
    post, content = open_post(library, post_id)
    comments = list(map(asdict, content.comments))
    inputs = {"title": post.title, "text": content.text, "comments": comments}
    return inputs | ({"question": post.question} if post.question else {})


def _ask(library: Library, use: Callable[[stances.StanceModel], T]) -> T:
    return library.stance_models.ask(library.weights.get(), use)


PANELS: dict[str, Callable[..., Any]] = {
    "stance": stance,
    "same-side": same_side,
    "malleability": malleability,
    "persuasion": compare_replies,
    "request": request,
    "thread": thread,
}
