"""How open to persuasion the author of a post sounds."""

from dataclasses import dataclass

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.cues import Cue, effect_of
from echochamber.panels.evaluation import as_percentage, stored_figure
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import Scale, sigmoid
from echochamber.panels.persuasion.cleaning import as_first_written
from echochamber.panels.persuasion.wording import WORDING, locate_habits, rates
from echochamber.text.lexicon import english_words

AUC = "AUC"

_FEWEST_WORDS = 15
# The shipped weights on the publishers' held-out posts, which are not among the training files.
_HELD_OUT_AUC = "52% of the time on unseen ChangeMyView posts, which is close to chance"
_HABITS = {
    "i": ("I, me, my", "Speaks for themselves"),
    "we": ("We, us, our", "Speaks for a group"),
    "hedges": ("Hedges", "Leaves room for doubt"),
    "absolutes": ("Absolutes", "Speaks in absolutes"),
    "invitations": ("Invitations", "Asks to be shown otherwise"),
    "concessions": ("Concessions", "Grants a point"),
    "contrasts": ("Contrasts", "Weighs one thing against another"),
    "reasons": ("Reasons", "Spells out their reasoning"),
    "examples": ("Examples", "Turns to an example"),
    "heated": ("Heated words", "Uses a heated word"),
}
_READINGS = {
    "raises": "which is a little more common in authors who change their view",
    "lowers": "which is a little more common in authors who keep their view",
    "neutral": "which makes little difference here",
}
MEASUREMENTS = (*WORDING.names, "length")


@dataclass(frozen=True)
class Malleability:
    """There is no verdict, because no model does much better than chance at this."""

    probability: float
    """That the author changes their view when challenged."""
    cues: list[Cue]
    """Strongest first."""
    base_rate: float
    accuracy_note: str
    cant_tell: str | None = None


def judge_malleability(title: str, text: str, bundle: Bundle | None = None) -> Malleability:
    bundle = bundle or shipped("malleability")
    base_rate = bundle.facts["base_rate"]
    note = _accuracy_note(bundle)
    body = as_first_written(text)
    if reason := why_cant_tell(f"{title}\n{body}", _FEWEST_WORDS):
        return Malleability(base_rate, [], base_rate, note, reason)

    scale = Scale(bundle.arrays["mean"], bundle.arrays["spread"])
    weights = bundle.arrays["weights"]
    scores = scale(measure_post(title, body))
    probability = float(sigmoid(scores @ weights + bundle.facts["intercept"]))
    gains_over_absence = (scores - scale(np.zeros_like(scores))) * weights
    return Malleability(probability, _cues(body, gains_over_absence), base_rate, note)


def _accuracy_note(bundle: Bundle) -> str:
    is_shipped = bundle is shipped("malleability")
    figure = _HELD_OUT_AUC if is_shipped else as_percentage(stored_figure(bundle, AUC))
    return (
        "Shown one author who changed their view and one who did not, this picks the right one "
        f"{figure}. A coin gets 50%, so read the cues as hints and not as a verdict."
    )


def measure_post(title: str, body: str) -> np.ndarray:
    """One value for each of `MEASUREMENTS`. `body` has been through `as_first_written`."""
    # Titles follow the forum's formula ("I believe ... change my view"), not the author's habits.
    words = english_words(body) or english_words(title)
    return np.array([*rates(words), np.log1p(len(words))])


def _cues(body: str, gains: np.ndarray) -> list[Cue]:
    spans = locate_habits(body)
    gain_of = dict(zip(MEASUREMENTS, gains, strict=True))
    cues = []
    for habit in sorted(filter(spans.get, _HABITS), key=lambda habit: -abs(gain_of[habit])):
        name, description = _HABITS[habit]
        effect = effect_of(gain_of[habit])
        times = {1: "once", 2: "twice"}.get(len(spans[habit]), f"{len(spans[habit])} times")
        cues.append(Cue(name, f"{description} {times}, {_READINGS[effect]}.", effect, spans[habit]))
    return cues
