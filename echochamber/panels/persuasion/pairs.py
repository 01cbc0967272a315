"""Which reply is likelier to change the author's view.

Each reply gets a strength on its own, and the log-odds that one beats another is the difference.
So swapping two replies mirrors the answer, and a whole thread is ranked in one pass.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.cues import Cue, effect_of
from echochamber.panels.evaluation import as_percentage, stored_figure
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import Scale, Terms, sigmoid
from echochamber.panels.persuasion.replies import MEASUREMENTS, Post, Reply
from echochamber.panels.persuasion.standing import Topic, may_win, rule_on
from echochamber.panels.persuasion.wording import WORDING

ACCURACY = "Accuracy"

_FEWEST_WORDS = 10
# Not nothing, because the rules are sometimes wrong.
_CHANCE_WHEN_RULED_OUT = 0.05
# The shipped weights on the publishers' held-out pairs, which are not among the training files.
_HELD_OUT_ACCURACY = "65% of the time on ChangeMyView posts that it had not seen"
# A cue sums measurements that rise together. The first one says which reply shows the trait.
_TRAITS = {
    ("length",): ("Length", "is longer"),
    ("new_words",): ("New material", "brings in more words that the post does not use"),
    ("title_echo", "title_coverage", "post_echo"): ("Echo", "repeats more of the post's words"),
    ("links",): ("Sources", "links to more sources"),
    ("figures",): ("Figures", "gives more figures"),
    ("asides", "clauses"): ("Detail", "qualifies its points with more asides and clauses"),
    ("paragraphs", "list_items"): ("Structure", "is split into more paragraphs"),
    ("emphasis",): ("Emphasis", "stresses more words"),
    ("quotes",): ("Quoting", "quotes more"),
    ("questions",): ("Questions", "asks more questions"),
    ("examples",): ("Examples", "turns to examples more"),
    ("hedges",): ("Hedges", "hedges more"),
    ("absolutes",): ("Absolutes", "speaks more in absolutes"),
    ("concessions",): ("Concessions", "concedes more"),
    ("heated",): ("Heated words", "uses more heated words"),
    ("i",): ("I, me, my", "speaks more from its own point of view"),
}
_OUTCOMES = {"raises": "helps", "lowers": "hurts"}


@dataclass(frozen=True)
class Comparison:
    a_wins: float
    """Given that just one of the two changes the view, the chance that it is `a`."""
    cues: list[Cue]
    """Strongest first."""
    accuracy_note: str
    cant_tell: str | None = None


@dataclass(frozen=True)
class ReplyModel:
    scale: Scale
    weights: np.ndarray
    terms: Terms
    term_weights: np.ndarray

    def strength(self, post: Post, reply: Reply) -> float:
        wording = self.terms.score(reply.words, self.term_weights)
        return float(self.scale(reply.measure(post)) @ self.weights + wording)

    @classmethod
    @lru_cache(maxsize=4)
    def from_bundle(cls, bundle: Bundle) -> Self:
        arrays = bundle.arrays
        terms = Terms(bundle.facts["terms"], arrays["rarity"])
        scale = Scale(arrays["mean"], arrays["spread"])
        return cls(scale, arrays["weights"], terms, arrays["term_weights"])


def comparison_note(bundle: Bundle | None = None) -> str:
    accuracy = _HELD_OUT_ACCURACY
    if bundle and bundle is not shipped("persuasion"):
        accuracy = as_percentage(stored_figure(bundle, ACCURACY))
    return (
        "Shown a reply that changed someone's view and a similar one that did not, this picks the "
        f"right one {accuracy}. A coin gets 50%. It judges form and wording, not whether an "
        "argument is true."
    )


def compare_replies(
    title: str, text: str, a: str, b: str, bundle: Bundle | None = None
) -> Comparison:
    bundle = bundle or shipped("persuasion")
    note = comparison_note(bundle)
    replies = {"a": Reply.read(a), "b": Reply.read(b)}
    if reason := _why_incomparable(replies):
        return Comparison(0.5, [], note, reason)
    ruling = rule_on(Topic.read(title, text), a, b)
    if ruling.cant_tell:
        return Comparison(0.5, [], note, ruling.cant_tell)
    for label, fault in ruling.faults.items():
        why = f"Reply {label.upper()} {fault}, so it cannot win."
        cue = Cue("Ruled out", why, "lowers", about=label)
        other_wins = 1 - _CHANCE_WHEN_RULED_OUT
        return Comparison(other_wins if label == "b" else 1 - other_wins, [cue], note)

    model, post = ReplyModel.from_bundle(bundle), Post.read(title, text)
    lead = model.strength(post, replies["a"]) - model.strength(post, replies["b"])
    # Subtracting from one is exact above a half, so the two orders sum to exactly 1.
    favourite_wins = float(sigmoid(abs(lead)))
    a_wins = favourite_wins if lead > 0 else 1 - favourite_wins
    return Comparison(a_wins, _cues(model, post, replies), note)


def strongest_reply(
    title: str, text: str, replies: Sequence[str], bundle: Bundle | None = None
) -> int | None:
    """The index of the reply that beats all others, or None if none can win."""
    return next(strongest_first(title, text, replies, bundle), None)


def strongest_first(
    title: str, text: str, replies: Sequence[str], bundle: Bundle | None = None
) -> Iterator[int]:
    """The indexes of the replies that can be judged, are on the subject and are not abuse."""
    model = ReplyModel.from_bundle(bundle or shipped("persuasion"))
    post = Post.read(title, text)
    candidates = {
        index: reply
        for index, reply in enumerate(map(Reply.read, replies))
        if len(reply.words) >= _FEWEST_WORDS
    }
    topic = Topic.read(title, text) if candidates else None
    for index in sorted(candidates, key=lambda index: -model.strength(post, candidates[index])):
        is_legible = not why_cant_tell(candidates[index].text, _FEWEST_WORDS)
        if is_legible and may_win(topic, replies[index]):
            yield index


def _why_incomparable(replies: dict[str, Reply]) -> str | None:
    """One curt reply can still be weighed against a full one, but two cannot."""
    for label, reply in replies.items():
        if reason := why_cant_tell(reply.text, 1, f"Reply {label.upper()}"):
            return reason
    if all(len(reply.words) < _FEWEST_WORDS for reply in replies.values()):
        return "Both replies are too short to judge."
    return None


def _cues(model: ReplyModel, post: Post, replies: dict[str, Reply]) -> list[Cue]:
    a, b = (model.scale(reply.measure(post)) for reply in replies.values())
    excess_of_a = dict(zip(MEASUREMENTS, a - b, strict=True))
    gain_for_a = dict(zip(MEASUREMENTS, (a - b) * model.weights, strict=True))
    spans = {label: reply.locate() for label, reply in replies.items()}
    cues: list[tuple[float, Cue]] = []
    for measurements, (name, description) in _TRAITS.items():
        leading = measurements[0]
        about = "a" if excess_of_a[leading] > 0 else "b"
        gain = np.sign(excess_of_a[leading]) * sum(map(gain_for_a.__getitem__, measurements))
        is_only_denied = leading in WORDING.names and not spans[about].get(leading)
        if (effect := effect_of(gain)) != "neutral" and not is_only_denied:
            note = f"Reply {about.upper()} {description}, which {_OUTCOMES[effect]} it."
            cues.append((abs(gain), Cue(name, note, effect, spans[about].get(leading, []), about)))
    return [cue for _, cue in sorted(cues, key=lambda weighed: -weighed[0])]
