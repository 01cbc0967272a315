"""Fitting the thread model on labelled debates, with and without each fold."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from echochamber.panels.camps.disagreement import exchange_signals, wording_features
from echochamber.panels.camps.joint import Evidence
from echochamber.panels.camps.model import ThreadModel
from echochamber.panels.camps.own_evidence import Positions, read_positions
from echochamber.panels.camps.partition import naming, partition, stance_signals
from echochamber.panels.evaluation import Figure
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import BundledStance
from echochamber.training.camps.debates import Debate, LabelledReply
from echochamber.training.camps.rule_weights import LabelledGraph, learn
from echochamber.training.camps.trials import Trial, verdict_figures
from echochamber.training.logistic import CrossFit, column_scales, fit_logistic
from echochamber.training.metrics import auc_figure, mean_figure

# Authors' sides are a noisy label for one reply, and a neutral reply is half an agreement.
_IMPORTANCE = {"sides": 0.4, "neutral": 0.5, "agree": 1, "disagree": 1}


class DisagreementFits:
    """`folds` is by debate. Labelled replies are held out by forum."""

    def __init__(
        self, debates: Sequence[Debate], folds: np.ndarray, replies: Sequence[LabelledReply]
    ) -> None:
        self._replies = replies
        forums = np.unique([reply.forum for reply in replies], return_inverse=True)[1]
        count = max(folds.max(initial=0), forums.max(initial=0)) + 1
        sizes = np.array([len(debate.thread.replies) for debate in debates], int)
        reply_folds = np.append(np.repeat(folds, sizes), forums)
        texts = [turn.own_text for debate in debates for turn in debate.thread.replies]
        features = wording_features(texts + [reply.text for reply in replies])
        crossings = [c for debate in debates for c in debate.crossings[debate.thread.pair_of_reply]]
        truth = np.array([c > 0 for c in crossings] + [r.relation == "disagree" for r in replies])
        importance = np.array(
            [_IMPORTANCE["sides"] * abs(crossing) for crossing in crossings]
            + [_IMPORTANCE[reply.relation] for reply in replies]
        )
        in_debate = (np.arange(len(truth)) < len(texts)) & bool(replies)
        self.wording = CrossFit.of(
            lambda rows: _fit_wording(
                features[rows], truth[rows], importance[rows], in_debate[rows]
            ),
            reply_folds,
            count,
        )
        *self.wording_by_debate, self._reply_scores = np.split(
            self.wording.held_out(features, reply_folds), np.cumsum(sizes)
        )

    def reply_figures(self) -> Iterator[Figure]:
        relations = np.array([reply.relation for reply in self._replies], str)
        if len({reply.forum for reply in self._replies}) > 1:
            clear = relations != "neutral"
            truth, scores = relations[clear] == "disagree", self._reply_scores[clear]
            yield mean_figure("Agree or disagree, unseen forum: accuracy", (scores > 0) == truth)
            yield auc_figure("Agree or disagree, unseen forum: AUC", truth, scores)


class JointFits:
    """`positions` is by index of debate, and covers those that the stance model has not seen."""

    def __init__(
        self,
        debates: Sequence[Debate],
        folds: np.ndarray,
        disagreement: DisagreementFits,
        positions: dict[int, Positions],
    ) -> None:
        self._debates, self._folds, self._positions = debates, folds, positions
        self._wording_weights = disagreement.wording.weights
        self._wording = disagreement.wording_by_debate
        self._signals = [
            exchange_signals(debate.thread, wording)
            for debate, wording in zip(debates, self._wording, strict=True)
        ]

    def fit(self, without_fold: int | None = None) -> ThreadModel:
        kept = np.flatnonzero(self._folds != without_fold).tolist()
        signals = np.concatenate([self._signals[index] for index in kept])
        crossings = np.concatenate([self._debates[index].crossings for index in kept])
        exchange = fit_logistic(signals, crossings > 0, importance=abs(crossings))
        graphs, namings, truths = [], [], []
        for index in filter(self._positions.__contains__, kept):
            debate, positions = self._debates[index], self._positions[index]
            disagreement = self._signals[index] @ exchange
            camps = partition(debate.thread, disagreement)
            evidence = Evidence(debate.thread.pairs, stance_signals(camps, positions), disagreement)
            graphs.append(LabelledGraph(evidence, debate.sides, debate.crossings))
            namings.append([naming(camps, positions)])
            truths.append(np.sign(camps) @ debate.sides > 0)
        (scale,) = fit_logistic(np.array(namings), np.array(truths)).clip(0).tolist()
        return ThreadModel(self._wording_weights, exchange, learn(graphs), scale)

    def figures(self) -> Iterator[Figure]:
        """Of whole verdicts, as `find_camps` gives them, each from a model blind to its fold."""
        models = {fold: self.fit(fold) for fold in set(self._folds[list(self._positions)])}
        trials = []
        for index, positions in self._positions.items():
            debate, model = self._debates[index], models[self._folds[index]]
            read = positions if positions.on_topic else None
            trials.append(
                Trial(
                    debate,
                    model.weigh(debate.thread, self._wording[index], read),
                    sigmoid(positions.log_odds),
                    sigmoid(self._signals[index] @ model.exchange_weights),
                )
            )
        return verdict_figures(trials)


def unseen_positions(model: BundledStance, debates: Sequence[Debate]) -> dict[int, Positions]:
    """On the topics that it was taught, the stance model would seem surer than it is."""
    taught = model.bundle.facts["taught_topics"]
    return {
        index: read_positions(model, debate.thread, debate.question)
        for index, debate in enumerate(debates)
        if debate.question not in taught and debate.crossings.any()
    }


def shuffled(debates: Sequence[Debate]) -> list[int]:
    return sorted(range(len(debates)), key=lambda index: zlib.crc32(debates[index].id.encode()))


def _fit_wording(
    features: sparse.csr_array, truth: np.ndarray, importance: np.ndarray, in_debate: np.ndarray
) -> np.ndarray:
    """Debates get an offset that is then dropped, so their quarrelling is not taken as the norm."""
    scales = column_scales(features)
    kept = sparse.diags_array(scales, format="csr")[:, np.flatnonzero(scales)]
    matrix = sparse.hstack([features @ kept, sparse.csr_array(in_debate[:, None])], format="csr")
    return kept @ fit_logistic(matrix, truth, importance=importance)[:-1]
