"""The panels of an open post. Each is None where it does not apply."""

from dataclasses import dataclass

from echochamber.panels.camps import Camps, find_camps
from echochamber.panels.persuasion import Malleability, comparison_note, judge_malleability
from echochamber.panels.requests import RequestOutlook, judge_request
from echochamber.panels.stance import Stance, StanceModel
from echochamber.panels.stance.passages import CHANGE_MY_VIEW
from echochamber.services.analysis.counter_argument import best_counter_argument, direct_replies
from echochamber.services.analysis.opposition import Opposition, opposing_posts
from echochamber.services.analysis.positions import Piece, Position, position_of, position_on
from echochamber.services.library.weights import WeightsInUse
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.text.comments import Comment
from echochamber.text.times import from_seconds

_FEWEST_COMMENTS = 4


@dataclass(frozen=True)
class Argument:
    stance: Stance | None
    accuracy_note: str
    opposition: Opposition | None
    camps: Camps | None


@dataclass(frozen=True)
class Panels:
    question: str | None
    argument: Argument
    malleability: Malleability | None
    counter_argument: Comment | None
    counter_argument_note: str
    request: RequestOutlook | None


@dataclass(frozen=True)
class Prospects:
    """What the stance model may find, as far as that can be told without it."""

    stance: bool
    counter_argument: bool
    camps: bool
    needs_model: bool


def prospects(view: Viewpoint, piece: Piece, asked: str | None) -> Prospects:
    has_question = bool(asked or piece.questions(view.preferences.questions))
    argues = has_question and piece.may_argue
    return Prospects(
        stance=argues or bool(asked),
        counter_argument=argues and bool(direct_replies(piece)),
        camps=has_question and _is_a_discussion(piece),
        needs_model=argues or bool(asked) or _is_a_discussion(piece),
    )


def request_outlook(view: Viewpoint, piece: Piece) -> RequestOutlook | None:
    if not piece.is_request:
        return None
    post, weights = piece.post, view.library.weights.read(view.connection)
    written = from_seconds(post.published_at) if post.published_at else None
    return judge_request(post.title, piece.content.text, written, None, weights["request"])


def panels_for(view: Viewpoint, piece: Piece, asked: str | None = None) -> Panels:
    """A question that is `asked` always gets an answer, if only that the post takes no side."""
    weights = view.library.weights.read(view.connection)
    model = view.library.stance_models.ask(weights, lambda model: model)
    position: Position | None
    if asked:
        position = position_on(model, asked, piece.post.title, piece.content.text)
    else:
        position = position_of(model, piece, view.preferences.questions)
    taken = position if position and position.stance.label != "unsure" else None
    opposition = opposing_posts(view, piece.post, taken) if taken else []

    nearest = next(iter(piece.questions(view.preferences.questions)), None)
    question = position.question if position else nearest
    camps = _camps(model, weights, piece, question)
    counter = _counter_argument(model, weights, piece, taken)
    malleability = (
        judge_malleability(piece.post.title, piece.content.text, weights["malleability"])
        if counter
        else None
    )
    return Panels(
        question if position or (camps and camps.oriented) else piece.post.question,
        Argument(
            position.stance if position else None,
            model.accuracy_note,
            next(iter(opposition), None),
            camps,
        ),
        None if malleability and malleability.cant_tell else malleability,
        counter,
        comparison_note(weights["persuasion"]),
        request_outlook(view, piece),
    )


def _is_a_discussion(piece: Piece) -> bool:
    is_long_enough = len(piece.content.comments) >= _FEWEST_COMMENTS
    # In ChangeMyView everyone challenges the poster, so two camps mean nothing.
    has_sides = not (piece.is_request or CHANGE_MY_VIEW.search(piece.post.title))
    return is_long_enough and piece.is_english and has_sides


def _camps(
    model: StanceModel, weights: WeightsInUse, piece: Piece, question: str | None
) -> Camps | None:
    if not _is_a_discussion(piece):
        return None
    # The model is at chance on replies to a stated view, which repeat it in order to rebut it.
    naming = None if question == piece.claim else question
    camps = find_camps(model, piece.content.comments, naming, weights["thread"])
    return camps if camps.split or question else None


def _counter_argument(
    model: StanceModel, weights: WeightsInUse, piece: Piece, taken: Position | None
) -> Comment | None:
    """Only a stated opinion has one: a claim in the title, or a side that the text surely takes."""
    if not piece.may_argue:
        return None
    if piece.claim:
        return best_counter_argument(model, weights, piece, piece.claim, is_pro=True)
    if taken:
        is_pro = taken.stance.label == "pro"
        return best_counter_argument(model, weights, piece, taken.question, is_pro=is_pro)
    return None
