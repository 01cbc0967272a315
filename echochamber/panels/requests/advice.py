"""Why a request gets its chance, and what would raise it."""

from dataclasses import dataclass

import numpy as np

from echochamber.panels.cues import Cue, effect_of
from echochamber.panels.requests.features import COLUMNS, RequestText, View
from echochamber.panels.requests.model import RequestModel


@dataclass(frozen=True)
class _Trait:
    name: str
    description: str
    advice: str | None = None


_NARRATIVE = "Say what led to the need. Requests that name money, work or family trouble do better."
_TRAITS = {
    "money": _Trait("Narrative: money", "It speaks of money", _NARRATIVE),
    "job": _Trait("Narrative: work", "It tells of work or the lack of it", _NARRATIVE),
    "family": _Trait("Narrative: family", "It mentions family", _NARRATIVE),
    "study": _Trait("Narrative: study", "It tells of student life"),
    "craving": _Trait("Narrative: craving", "It speaks of a craving or a good time"),
    "hardship": _Trait("Hardship", "It names a hardship"),
    "end_in_sight": _Trait("End in sight", "It gives a time", "Say when things should get better."),
    "gratitude": _Trait("Gratitude", "It gives thanks", "Thank people for reading or helping."),
    "reciprocity": _Trait(
        "Reciprocity", "It offers to give back", "Offer to return the favour or pay it forward."
    ),
    "image": _Trait("Evidence", "It links to a picture", "Link to a picture as evidence."),
    "proof": _Trait("Offer of proof", "It mentions proof"),
}
LENGTH_ADVICE = "Give more detail. Longer requests are granted more often."
_READINGS = {
    "raises": "which goes with requests that are granted",
    "lowers": "which goes with requests that are passed over",
    "neutral": "which makes little difference",
}
_ONE_MENTION = np.log1p(1)


def explain(
    model: RequestModel, view: View, request: RequestText, columns: np.ndarray
) -> tuple[list[Cue], list[str]]:
    """Cues and advice, from the linear half of the model.

    Its weights point the same way for every request, so the advice never contradicts itself.
    """
    fitted = model.views[view]
    slope = np.diff(fitted.success.weights[0]).item()
    per_unit = slope * fitted.scorer.weights[:, 0] / model.scale.spread
    log_odds_per_unit = dict(zip(COLUMNS, per_unit, strict=True))
    value = dict(zip(COLUMNS, columns, strict=True))
    spans = request.locate()

    cues: list[tuple[float, Cue]] = []
    advice: list[tuple[float, str]] = []
    given = {trait.advice for column, trait in _TRAITS.items() if column in spans}
    for column, trait in _TRAITS.items():
        if column in spans:
            gain = log_odds_per_unit[column] * value[column]
            note = f"{trait.description}, {_READINGS[effect_of(gain)]}."
            cues.append((gain, Cue(trait.name, note, effect_of(gain), spans[column])))
        elif trait.advice and trait.advice not in given:
            advice.append((log_odds_per_unit[column] * _ONE_MENTION, trait.advice))

    excess_length = value["length"] - model.scale.mean[COLUMNS.index("length")]
    gain = log_odds_per_unit["length"] * excess_length
    size = "longer" if excess_length > 0 else "shorter"
    note = f"It is {size} than a typical request, {_READINGS[effect_of(gain)]}."
    cues.append((gain, Cue("Length", note, effect_of(gain))))
    if excess_length < 0:
        advice.append((-gain, LENGTH_ADVICE))

    helpful = [tip for gain, tip in sorted(advice, reverse=True) if effect_of(gain) == "raises"]
    cues.sort(key=lambda weighed: -abs(weighed[0]))
    return [cue for _, cue in cues], list(dict.fromkeys(helpful))
