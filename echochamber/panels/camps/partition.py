"""Two camps from the replies alone, and then which of them is pro from all that each wrote."""

import numpy as np

from echochamber.panels.camps.hinges import RuleWeights
from echochamber.panels.camps.joint import Evidence, JointModel, leanings
from echochamber.panels.camps.own_evidence import Positions
from echochamber.panels.camps.thread import Thread
from echochamber.panels.linear import sigmoid

_BY_REPLIES = JointModel([1], [3, 1], RuleWeights(disagreement=10))
_CROWD_SPEAKERS = 12
_SHARPNESS = 2
_SAY_OF_A_NAMED_CAMP = 3
_PLAIN_TOTAL = 1.5


def partition(thread: Thread, disagreement: np.ndarray) -> np.ndarray:
    """By speaker, from -1 to 1. The sign tells the camps apart, and says nothing of their sides."""
    seeds = with_majority(thread)
    # Whoever draws the most disagreement starts the second camp, which breaks the symmetry.
    seeds[np.bincount(thread.pairs[:, 1], sigmoid(disagreement)).argmax()] = -2
    answers = _BY_REPLIES.infer(Evidence(thread.pairs, seeds[:, None], disagreement))
    return np.tanh(_SHARPNESS * leanings(answers))


def naming(camps: np.ndarray, positions: Positions) -> float:
    """The evidence that the positive camp is pro. One comment says little; a camp's say more."""
    return float(camps @ positions.totals)


def plainly_opposed(camps: np.ndarray, positions: Positions) -> bool:
    """Whether each camp's words alone put it on its own side, as in a short, plain debate."""
    first, second = camps.clip(0) @ positions.totals, (-camps).clip(0) @ positions.totals
    return bool(first * second < 0 and min(abs(first), abs(second)) >= _PLAIN_TOTAL)


def stance_signals(camps: np.ndarray, positions: Positions) -> np.ndarray:
    """A row per speaker: their own lean, and their camp's."""
    of_camp = _SAY_OF_A_NAMED_CAMP * np.tanh(naming(camps, positions) / 2) * camps
    return np.column_stack([positions.log_odds, of_camp])


def with_majority(thread: Thread) -> np.ndarray:
    """Roughly, each speaker's log-odds of being in the larger camp, whichever side that is.

    The outnumbered draw more replies for each comment. That says little in a small thread.
    """
    speakers = len(thread.names)
    wrote = np.bincount([turn.speaker for turn in thread.turns], minlength=speakers)
    drew = np.bincount(thread.pairs[thread.pair_of_reply, 1], minlength=speakers)
    crowding = speakers**2 / (speakers**2 + _CROWD_SPEAKERS**2)
    return crowding * (1 - 2 * np.log((drew + 1) / (wrote + 1)))
