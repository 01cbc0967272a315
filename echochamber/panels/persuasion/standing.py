"""Which replies may win at all. The model weighs form, so a well-made recipe would please it."""

from dataclasses import dataclass
from typing import Self

from echochamber.panels.persuasion.abuse import is_abuse
from echochamber.panels.persuasion.cleaning import as_first_written
from echochamber.panels.word_vectors import Subject, subject_of
from echochamber.text.own_words import own_words
from echochamber.text.plurals import word_forms

ABUSE = "insults the author"
OFF_THE_SUBJECT = "seems to be off the subject"

# Chosen on half of the real pairs, so that about one real reply in a hundred is ruled out.
_FAR_BELOW = 0.25
_CLEAR_LEAD = 0.2
_NEAR_FROM = 0.35
_ARGUMENT_FROM = 0.35
_NAMED_FROM = 0.1
_USUAL_CLOSENESS = 0.6
_FEWEST_WORDS_OF_A_SUBJECT = 8
_STEM_LETTERS = 5
_FORUM_WORDS = ("cmv", "change my view")


@dataclass(frozen=True)
class Topic:
    """What a post is about. Its title stands in for a missing text, and the other way round."""

    heading: Subject
    whole: Subject

    @classmethod
    def read(cls, title: str, text: str) -> Self | None:
        """None if the post names no subject."""
        title = title.lower()
        for words in _FORUM_WORDS:
            title = title.replace(words, " ")
        heading, whole = subject_of(title), subject_of(f"{title}\n{as_first_written(text)}")
        return cls(heading if heading.words else whole, whole) if whole.words else None

    def closeness(self, reply: Subject) -> float:
        """About 0.6 for a real reply, 0.2 for a reply to another post, and 0.1 for a recipe."""
        return (self.whole.likeness(reply) + self.heading.share_in(reply)) / 2

    def is_missed_by(self, reply: Subject, rivals_closeness: float) -> bool:
        """A good reply may argue by analogy, so distance alone is not enough."""
        closeness = self.closeness(reply)
        if reply.generality < _ARGUMENT_FROM:
            return closeness < max(_FAR_BELOW, min(_NEAR_FROM, rivals_closeness))
        stems = {word[:_STEM_LETTERS] for one in reply.words for word in word_forms(one)}
        named = self.heading.weights @ [w[:_STEM_LETTERS] in stems for w in self.heading.words]
        is_far = closeness < min(_FAR_BELOW, rivals_closeness - _CLEAR_LEAD)
        return bool(is_far and named < _NAMED_FROM * self.heading.weights.sum())


@dataclass(frozen=True)
class Ruling:
    faults: dict[str, str]
    """By label, why a reply cannot win. At most one has a fault."""
    cant_tell: str | None = None


def may_win(topic: Topic | None, reply: str) -> bool:
    said = own_words(reply)
    return not (
        is_abuse(said) or (topic and topic.is_missed_by(subject_of(said), _USUAL_CLOSENESS))
    )


def rule_on(topic: Topic | None, a: str, b: str) -> Ruling:
    said = {"a": own_words(a), "b": own_words(b)}
    subjects = {label: subject_of(text) for label, text in said.items()}
    faults = {}
    for label, rival in ("ab", "ba"):
        if is_abuse(said[label]):
            faults[label] = ABUSE
        elif topic and topic.is_missed_by(subjects[label], topic.closeness(subjects[rival])):
            faults[label] = OFF_THE_SUBJECT
    if len(faults) == len(said):
        return Ruling({}, f"Neither can win: reply A {faults['a']}, and reply B {faults['b']}.")
    if not (topic or faults) and _are_unrelated(*subjects.values()):
        return Ruling({}, "The replies seem to be on different subjects. Give the post's title.")
    return Ruling(faults)


def _are_unrelated(a: Subject, b: Subject) -> bool:
    are_odd = (
        len(one.words) >= _FEWEST_WORDS_OF_A_SUBJECT and one.generality < _ARGUMENT_FROM
        for one in (a, b)
    )
    return any(are_odd) and a.likeness(b) < _NEAR_FROM
