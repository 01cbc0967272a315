"""Fitting the thread model on labelled debates, with and without each fold."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from echochamber.panels.camps.disagreement import exchange_signals, wording_features
from echochamber.panels.camps.figures import NO_QUESTION, authors_heading
from echochamber.panels.camps.finding import camp_members
from echochamber.panels.camps.joint import Evidence
from echochamber.panels.camps.model import ThreadModel
from echochamber.panels.camps.own_evidence import Positions, read_positions
from echochamber.panels.evaluation import Figure
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import StanceModel
from echochamber.training.camps.debates import Debate, LabelledReply
from echochamber.training.camps.rule_weights import LabelledGraph, learn
from echochamber.training.camps.scores import Scores
from echochamber.training.logistic import CrossFit, column_scales, fit_logistic
from echochamber.training.metrics import auc_figure, mean_figure
from echochamber.training.stance.heads import fit_state_head

_FORUM_HEAD_PENALTY = 2_000
_MOST_THREADS_PER_TOPIC = {"bundled": 10_000, "neural": 10}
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
    def __init__(
        self, debates: Sequence[Debate], folds: np.ndarray, disagreement: DisagreementFits
    ) -> None:
        self._debates, self._folds = debates, folds
        self._wording_weights = disagreement.wording.weights
        self._wording = disagreement.wording_by_debate
        self._signals = [
            exchange_signals(debate.thread, wording)
            for debate, wording in zip(debates, self._wording, strict=True)
        ]

    def fit(self, positions: dict[int, Positions], without_fold: int | None = None) -> ThreadModel:
        """`positions` is by index of debate, and need not cover them all."""
        kept = np.flatnonzero(self._folds != without_fold).tolist()
        signals = np.concatenate([self._signals[index] for index in kept])
        crossings = np.concatenate([self._debates[index].crossings for index in kept])
        exchange = fit_logistic(signals, crossings > 0, importance=abs(crossings))
        kept_positions = {index: positions[index] for index in kept if index in positions}
        # The rules must learn how far to trust the head from threads that it has not seen.
        heads = {
            fold: self._forum_head(kept_positions, fold)
            for fold in set(self._folds[list(kept_positions)])
        }
        graphs = []
        for index in kept_positions:
            debate, disagreement = self._debates[index], self._signals[index] @ exchange
            stance = positions[index].signals(debate.thread, heads[self._folds[index]])
            evidence = Evidence(debate.thread.pairs, stance, disagreement)
            graphs.append(LabelledGraph(evidence, debate.sides, debate.crossings))
        return ThreadModel(
            self._wording_weights, exchange, learn(graphs), self._forum_head(kept_positions)
        )

    def _forum_head(
        self, positions: dict[int, Positions], without_fold: int | None = None
    ) -> np.ndarray | None:
        rows = [stances.states for stances in positions.values() if stances.states is not None]
        if not rows:
            return None
        sides = np.concatenate([self._debates[index].sides for index in positions])
        folds = np.repeat(self._folds[list(positions)], list(map(len, rows)))
        states = np.concatenate(rows)
        used = (sides != 0) & (folds != without_fold) & states.any(axis=1)
        return fit_state_head(states[used], sides[used] > 0, _FORUM_HEAD_PENALTY)

    def figures(self, positions: dict[int, Positions], name: str, scheme: str) -> Iterator[Figure]:
        """Of whole verdicts, as `find_camps` gives them, each from a model blind to its fold."""
        models = {fold: self.fit(positions, fold) for fold in set(self._folds[list(positions)])}
        debates = [self._debates[index] for index in positions]
        verdicts, blind = [], []
        for debate, (index, stances) in zip(debates, positions.items(), strict=True):
            model, wording = models[self._folds[index]], self._wording[index]
            verdicts.append(
                model.weigh(debate.thread, wording, stances if stances.on_topic else None)
            )
            blind.append(_matched(model.weigh(debate.thread, wording, None).answers.pro, debate))
        sides = [debate.sides for debate in debates]
        local = [sigmoid(stances.log_odds) for stances in positions.values()]
        heading = authors_heading(name, scheme)
        yield from Scores.of(sides, local, [v.answers.pro for v in verdicts]).figures(heading)
        if name == "bundled":
            matched = Scores.of(sides, local, blind)
            right = (matched.joint > 0.5) == matched.truth
            yield mean_figure(f"{heading}: {NO_QUESTION}", right, matched.groups)
        yield from Scores.of(
            [debate.crossings for debate in debates],
            [
                sigmoid(self._signals[i] @ models[self._folds[i]].exchange_weights)
                for i in positions
            ],
            [verdict.answers.disagree for verdict in verdicts],
        ).figures(f"Replies, {name}, {scheme}")
        found = np.array([bool(camp_members(verdict)) for verdict in verdicts])
        two_sided = np.array([{1, -1} <= set(debate.sides) for debate in debates])
        if two_sided.any():
            yield mean_figure(f"Two-sided threads, {name}, {scheme}: split found", found[two_sided])


def sampled_positions(model: StanceModel, debates: Sequence[Debate]) -> dict[int, Positions]:
    taken: Counter[str] = Counter()
    positions = {}
    for index in shuffled(debates):
        debate = debates[index]
        taken[debate.question] += 1
        if taken[debate.question] <= _MOST_THREADS_PER_TOPIC[model.name]:
            positions[index] = read_positions(model, debate.thread, debate.question)
    return positions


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


def _matched(in_camp_a: np.ndarray, debate: Debate) -> np.ndarray:
    """Chances of pro, calling camp A by whichever side fits it better."""
    return in_camp_a if np.sign(in_camp_a - 0.5) @ debate.sides >= 0 else 1 - in_camp_a
