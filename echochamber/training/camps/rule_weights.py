"""Learning the joint model's sharpening and rule weights from labelled graphs."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from echochamber.panels.camps.hinges import RuleWeights
from echochamber.panels.camps.joint import Evidence, JointModel, leanings, reply_signals
from echochamber.training.logistic import fit_logistic

_SOLVES = 160
_ROUGH_TOLERANCE = 2e-3
# In nats for a unit step from the start: a few threads must not move the parameters far.
_CAUTION = 2


@dataclass(frozen=True)
class LabelledGraph:
    evidence: Evidence
    sides: np.ndarray
    """By author: 1 for pro, -1 for con, 0 where there is no label."""
    crossings: np.ndarray
    """By pair: 1 for disagreement, -1 for agreement, 0 where there is no label."""


def learn(graphs: list[LabelledGraph]) -> JointModel:
    """Searches for the parameters whose most probable assignment best predicts the authors' sides.

    There are under ten, so a direct search is as good as the paper's gradient steps, and it can
    tune the sharpening too.
    """
    evidence = Evidence.joined([graph.evidence for graph in graphs])
    sides = np.concatenate([graph.sides for graph in graphs])
    crossings = np.concatenate([graph.crossings for graph in graphs])
    grounded = evidence.graph()
    start = np.zeros(6 + evidence.stance.shape[1])

    def loss(steps: np.ndarray) -> float:
        model = _model_at(steps)
        solution = grounded.solve(model.sharpened(evidence), model.rules, _ROUGH_TOLERANCE)
        margins = (model.pro_scale * leanings(solution) * sides)[sides != 0]
        return float(np.logaddexp(0, -margins).sum() + _CAUTION * steps @ steps)

    simplex = np.vstack([start, 0.7 * np.eye(len(start))])
    options = {"initial_simplex": simplex, "maxfev": _SOLVES, "fatol": 0.2, "xatol": np.inf}
    model = _model_at(optimize.minimize(loss, start, method="Nelder-Mead", options=options).x)
    signals = reply_signals(evidence, grounded.solve(model.sharpened(evidence), model.rules))
    weights = fit_logistic(signals[crossings != 0], crossings[crossings != 0] > 0)
    return replace(model, disagree_weights=weights.tolist())


def _model_at(steps: np.ndarray) -> JointModel:
    """Whatever must stay positive moves by factors, so no search can turn a rule on its head."""
    disagreement, opposed, allied, scale, reply_slope = np.exp(steps[:5]).tolist()
    own_sharpening, reply_offset, *context = steps[5:].tolist()
    return JointModel(
        # Never blunted: forum talk is murky, but a plain statement of a view must still count.
        stance_sharpening=[1 + abs(own_sharpening), *context],
        disagreement_sharpening=[3 * reply_slope, 1 + reply_offset],
        rules=RuleWeights(1, 10 * disagreement, opposed, allied),
        pro_scale=2 * scale,
    )
