"""The question that a stored post argues, and its side on it. Most posts argue none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from echochamber.panels.legibility import other_language
from echochamber.panels.requests import is_request
from echochamber.panels.stance import Stance, StanceModel, judge_stance, question_for
from echochamber.panels.stance.passages import is_asked
from echochamber.panels.stance.questions import is_about, is_answerable
from echochamber.panels.voice import is_report
from echochamber.store.posts import Content, Post

_FEWEST_WORDS = 10
_MOST_KEPT_QUESTIONS = 2
_COMMENTS_SAMPLED = 5


@dataclass(frozen=True)
class Position:
    question: str
    stance: Stance

    def is_believable(self, *, is_own_title: bool) -> bool:
        """When a post seems to oppose the claim in its own title, the model is what is wrong."""
        is_own_claim = is_own_title and not is_asked(self.question)
        return self.stance.label == "pro" or (self.stance.label == "con" and not is_own_claim)


@dataclass(frozen=True)
class Piece:
    """A post with its content, and what can be told of it without the stance model."""

    post: Post
    content: Content

    @property
    def whole(self) -> str:
        return f"{self.post.title}\n\n{self.content.text}".strip()

    @cached_property
    def is_english(self) -> bool:
        talk = " ".join(comment.text for comment in self.content.comments[:_COMMENTS_SAMPLED])
        return not other_language(self.whole if self.content.text else f"{talk} {self.post.title}")

    @cached_property
    def is_request(self) -> bool:
        return self.is_english and is_request(self.post.title, self.content.text)

    @cached_property
    def may_argue(self) -> bool:
        text = self.content.text
        has_words = len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
        return has_words and self.is_english and not (is_report(text) or self.is_request)

    @cached_property
    def claim(self) -> str | None:
        """The view that its title states."""
        found = question_for(self.post.title, "")
        return found.question if found and found.own and not is_asked(found.question) else None

    def questions(self, kept: Sequence[str] = ()) -> list[str]:
        """Those worth trying: its own, or else the reader's that fit and then a common one."""
        title, text = self.post.title, self.content.text
        if not self.is_english or self.is_request:
            return []
        if self.post.question and is_answerable(self.post.question):
            return [self.post.question]
        found = question_for(title, text)
        suggested = [found.question] if found and is_answerable(found.question) else []
        if found and found.own:
            return suggested
        fitting = [one for one in kept if is_answerable(one) and is_about(one, title, text)]
        return fitting[:_MOST_KEPT_QUESTIONS] + suggested


def position_of(model: StanceModel, piece: Piece, kept: Sequence[str] = ()) -> Position | None:
    """`kept` are the reader's own questions."""
    for question in piece.questions(kept) if piece.may_argue else ():
        position = Position(question, judge_stance(model, question, piece.whole))
        if position.is_believable(is_own_title=question == piece.claim):
            return position
    return None
