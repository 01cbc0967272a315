"""A panel's result as lines for the terminal."""

from echochamber.panels.camps import Camps
from echochamber.panels.cues import Cue
from echochamber.panels.persuasion import Comparison, Malleability
from echochamber.panels.requests import RequestOutlook
from echochamber.panels.stance import SameSide, Stance

Result = Stance | SameSide | Malleability | Comparison | RequestOutlook | Camps


def verdict(result: Result) -> str:
    if reason := getattr(result, "cant_tell", None):
        return f"Can't tell. {reason}"
    match result:
        case Stance():
            lines = [
                f"{result.label.upper()}: {result.pro:.0%} pro ({result.model} model)",
                result.reason,
            ]
            lines += [f"> {sentence}" for sentence in result.sentences]
        case SameSide():
            lines = [
                f"{result.label.upper()}: {result.same:.0%} the same side ({result.model} model)",
                result.reason,
            ]
        case Malleability():
            lines = [*map(_cue, result.cues)]
        case Comparison():
            lines = [
                f"A is the likelier to change the view: {result.a_wins:.0%}",
                *map(_cue, result.cues),
            ]
        case RequestOutlook():
            lines = [f"Success: {result.success:.0%}. Likely reception: {result.reception.label}."]
            lines += [*map(_cue, result.cues), *result.advice]
        case Camps():
            lines = [result.reason]
            lines += [
                f"{camp.name} ({camp.size}): {', '.join(camp.words)}" for camp in result.camps
            ]
            lines += [f"{side.pro:4.0%}  {side.author or '(nameless)'}" for side in result.authors]
    return "\n".join(filter(None, lines))


def _cue(cue: Cue) -> str:
    sign = {"raises": "+", "lowers": "-", "neutral": "="}[cue.effect]
    return f"{sign} {f'{cue.about.upper()}: ' if cue.about else ''}{cue.note}"
