"""The side panels of an open post."""

from collections.abc import Sequence
from dataclasses import dataclass

from echochamber.panels.bundle import Bundle
from echochamber.panels.camps import Camps, find_camps
from echochamber.panels.persuasion import (
    Malleability,
    comparison_note,
    judge_malleability,
    strongest_reply,
)
from echochamber.panels.requests import RequestOutlook, is_request, judge_request
from echochamber.panels.stance import Stance, StanceModel, judge_many, judge_stance, question_for
from echochamber.panels.stance.same_side_judge import both_or_neither
from echochamber.services.query.neighbours import nearest_to_post
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import posts
from echochamber.store.posts import Content, Post
from echochamber.text.comments import Comment
from echochamber.text.times import from_seconds

_NEAREST_POSTS = 20


@dataclass(frozen=True)
class Opposition:
    post: Post
    stance: Stance


@dataclass(frozen=True)
class Argument:
    """All that depends on the stance model."""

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


def panels_for(
    view: Viewpoint, post: Post, content: Content, question: str | None, *, quick: bool
) -> Panels:
    """`quick` keeps to the bundled models, which answer at once."""
    models, weights = view.library.stance_models, view.library.weights.read(view.connection)
    question = question or _question(view, models.bundled(weights), post, content)
    argument = models.ask(
        weights,
        lambda model: _argument(view, model, weights["thread"], post, content, question),
        quick=quick,
    )
    request = malleability = best = None
    if is_request(post.title, content.text):
        written = from_seconds(post.published_at) if post.published_at else None
        request = judge_request(post.title, content.text, written, None, weights["request"])
    counters = _counters(post, content.comments, argument)
    if content.text:
        malleability = judge_malleability(post.title, content.text, weights["malleability"])
        replies = [comment.text for comment in counters]
        best = strongest_reply(post.title, content.text, replies, weights["persuasion"])
    return Panels(
        question,
        argument,
        malleability,
        None if best is None else counters[best],
        comparison_note(weights["persuasion"]),
        request,
    )


def _question(view: Viewpoint, model: StanceModel, post: Post, content: Content) -> str | None:
    """The post's own; else one of the reader's on which it takes a side; else a common one."""
    if post.question:
        return post.question
    suggested = question_for(post.title, content.text)
    if not (suggested and suggested.own):
        for question in view.preferences.questions:
            if judge_stance(model, question, _whole(post, content)).label != "unsure":
                return question
    return suggested.question if suggested else None


def _argument(
    view: Viewpoint,
    model: StanceModel,
    weights: Bundle,
    post: Post,
    content: Content,
    question: str | None,
) -> Argument:
    stance = judge_stance(model, question, _whole(post, content)) if question else None
    opposition = None
    if question and stance and stance.label != "unsure":
        opposition = _best_opposition(view, model, post, question, stance)
    camps = find_camps(model, content.comments, question, weights) if content.comments else None
    return Argument(stance, model.accuracy_note, opposition, camps)


def _best_opposition(
    view: Viewpoint, model: StanceModel, post: Post, question: str, stance: Stance
) -> Opposition | None:
    rivals = []
    for row in view.catalog.present_rows([post.id]):
        nearest = list(
            view.posts_at(
                nearest_to_post(view.catalog, row, view.unmuted(), _NEAREST_POSTS)
            ).values()
        )
        contents = posts.contents(view.connection, [other.id for other in nearest])
        judged = judge_many(
            model, question, [_whole(other, contents[other.id]) for other in nearest]
        )
        rivals += [
            Opposition(other, theirs)
            for other, theirs in zip(nearest, judged, strict=True)
            if theirs.label not in ("unsure", stance.label)
        ]
    return min(
        rivals, key=lambda rival: both_or_neither(stance.pro, rival.stance.pro), default=None
    )


def _counters(post: Post, comments: Sequence[Comment], argument: Argument) -> list[Comment]:
    """Direct replies from others, less those known to be on the post's own side."""
    own_camp = {"pro": 0, "con": 1}.get(argument.stance.label if argument.stance else "", -1)
    camp_of = argument.camps.camp_of_comment if argument.camps and argument.camps.oriented else {}
    return [
        comment
        for comment in comments
        if comment.parent_id is None
        and not (post.author and comment.author == post.author)
        and camp_of.get(comment.id) != own_camp
    ]


def _whole(post: Post, content: Content) -> str:
    return f"{post.title}\n\n{content.text}".strip()
