"""Who is on which side of a thread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.camps.figures import accuracy_note
from echochamber.panels.camps.hinges import Assignment
from echochamber.panels.camps.model import KIND, ThreadModel, Verdict
from echochamber.panels.camps.own_evidence import Positions, read_positions
from echochamber.panels.camps.portraits import best_turn, sample, typical_words
from echochamber.panels.camps.thread import Thread, read_thread
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import StanceModel
from echochamber.panels.stance.judge import checked_question
from echochamber.panels.stance.passages import CHANGE_MY_VIEW
from echochamber.panels.stance.question_forms import has_two_sides
from echochamber.text.comments import Comment

NO_SPLIT = "This thread does not split into two camps."

_UNDECIDED_WITHIN = 0.03
_TURNS_SAMPLED = 20
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class AuthorSide:
    author: str | None
    """None for a nameless or deleted author, who gets one entry for each comment."""
    pro: float
    """Where the camps are not oriented, the chance of being in camp A."""
    comment_ids: list[str]


@dataclass(frozen=True)
class Reply:
    """All of one author's replies to another."""

    author: str | None
    parent_author: str | None
    disagree: float
    author_index: int
    parent_index: int
    """Places in `Camps.authors`, which tell nameless authors apart."""


@dataclass(frozen=True)
class Camp:
    name: str
    words: list[str]
    size: int
    """In authors, counting each nameless comment as one."""
    authors: list[str]
    """Everyone in the camp who has a name, the surest first."""
    best_comment_id: str
    sample: str
    """The start of that comment's own words, without anything that it quotes."""


@dataclass(frozen=True)
class Camps:
    authors: list[AuthorSide]
    replies: list[Reply]
    split: bool
    camps: list[Camp]
    """Pro and con, or A and B. Empty without a split."""
    camp_of_comment: dict[str, int]
    model: str
    accuracy_note: str
    oriented: bool
    """True only where the camps can be called pro and con rightly nine times in ten."""
    reason: str | None
    """Why there is no split."""


def find_camps(
    model: StanceModel,
    comments: Sequence[Comment],
    question: str | None,
    bundle: Bundle | None = None,
) -> Camps:
    # The model cannot tell the side of a ChangeMyView reply, so those camps get letters.
    is_a_challenge = CHANGE_MY_VIEW.search(question or "")
    question = checked_question(question) if question and question.strip() else None
    thread = read_thread(comments)
    opening = " ".join(turn.own_text for turn in thread.turns[:_TURNS_SAMPLED])
    obstacle = why_cant_tell(opening, _FEWEST_WORDS, "The thread")
    askable = question and has_two_sides(question) and not (obstacle or is_a_challenge)
    positions = read_positions(model, thread, question) if question and askable else None
    if positions and not positions.on_topic:
        positions = None
    bundle = bundle or shipped(KIND)
    trained = ThreadModel.from_bundle(bundle)
    if obstacle:
        even = Assignment(np.full(len(thread.names), 0.5), np.full(len(thread.pairs), 0.5))
        verdict = Verdict(False, even)
    else:
        verdict = trained.weigh(thread, trained.wording(thread), positions)
    members = camp_members(verdict)
    names = ("pro", "con") if verdict.named else ("camp A", "camp B")
    return Camps(
        authors=_authors(thread, verdict.answers.pro),
        replies=_replies(thread, verdict.answers.disagree),
        split=bool(members),
        camps=_portraits(thread, members, names, verdict.answers.pro, positions) if members else [],
        camp_of_comment={
            turn.comment.id: members[turn.speaker]
            for turn in thread.turns
            if turn.speaker in members
        },
        model=model.name,
        accuracy_note=accuracy_note(bundle, oriented=verdict.named),
        oriented=verdict.named,
        reason=None if members else obstacle or NO_SPLIT,
    )


def camp_members(verdict: Verdict) -> dict[int, int]:
    """The camp of each decided speaker. Empty unless both camps have somebody."""
    members = {
        speaker: int(pro < 0.5)
        for speaker, pro in enumerate(verdict.answers.pro.tolist())
        if abs(pro - 0.5) > _UNDECIDED_WITHIN
    }
    return members if verdict.split and len(set(members.values())) == 2 else {}


def _authors(thread: Thread, pro: np.ndarray) -> list[AuthorSide]:
    authors = [AuthorSide(*side, []) for side in zip(thread.names, pro.tolist(), strict=True)]
    for turn in thread.turns:
        authors[turn.speaker].comment_ids.append(turn.comment.id)
    return authors


def _replies(thread: Thread, disagree: np.ndarray) -> list[Reply]:
    return [
        Reply(thread.names[author], thread.names[parent], chance, author, parent)
        for (author, parent), chance in zip(thread.pairs.tolist(), disagree.tolist(), strict=True)
    ]


def _portraits(
    thread: Thread,
    members: dict[int, int],
    names: Sequence[str],
    pro: np.ndarray,
    positions: Positions | None,
) -> list[Camp]:
    turns = [[turn for turn in thread.turns if members.get(turn.speaker) == c] for c in (0, 1)]
    certainty = np.maximum(pro, 1 - pro).tolist()
    leans = positions.by_turn if positions else np.zeros(len(thread.turns))
    # A sample should be by a sure member of the camp, and should itself say what the camp says.
    fit = {
        turn.comment.id: certainty[turn.speaker]
        * float(sigmoid(lean * np.sign(pro[turn.speaker] - 0.5)))
        for turn, lean in zip(thread.turns, leans, strict=True)
    }
    surest = sorted(members, key=certainty.__getitem__, reverse=True)
    camps = []
    for camp, name in enumerate(names):
        speakers = [thread.names[speaker] for speaker in surest if members[speaker] == camp]
        words = typical_words(turns[camp], turns[1 - camp])
        best = best_turn(turns[camp], fit)
        named = [speaker for speaker in speakers if speaker is not None]
        camps.append(Camp(name, words, len(speakers), named, best.comment.id, sample(best)))
    return camps
