"""Learning what makes a winning reply, from pairs that answer the same post."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.linear import sigmoid
from echochamber.panels.persuasion.pairs import ACCURACY, ReplyModel
from echochamber.panels.persuasion.replies import MEASUREMENTS, Post, Reply
from echochamber.panels.persuasion.standing import Topic, rule_on
from echochamber.training.features import fit_scale, fit_terms, term_matrix
from echochamber.training.metrics import calibration_error, mean_figure, most_telling
from echochamber.training.persuasion.corpus import Pair, read_pairs
from echochamber.training.persuasion.splits import Split

_INVERSE_PENALTY = 0.3
# Against a unit-length vector of terms. It sets how much harder the measurements are penalised.
_MEASUREMENT_SCALE = 0.12


@dataclass(frozen=True)
class _Contest:
    post: Post
    winner: Reply
    loser: Reply
    measurements: np.ndarray
    """The winner's row, then the loser's."""

    @classmethod
    def of(cls, pair: Pair) -> Self:
        post = Post.read(pair.title, pair.text)
        winner, loser = Reply.read(pair.winner), Reply.read(pair.loser)
        return cls(post, winner, loser, np.array([winner.measure(post), loser.measure(post)]))

    def lead(self, model: ReplyModel) -> float:
        return model.strength(self.post, self.winner) - model.strength(self.post, self.loser)


def train(paths: Sequence[Path]) -> Bundle:
    pairs = read_pairs(paths)
    split = Split.of(pairs)
    contests = list(map(_Contest.of, pairs))
    model = _fit([contests[row] for row in split.training])
    return _to_bundle(model, _assess(pairs, contests, split, model))


def evaluate(paths: Sequence[Path]) -> Evaluation:
    return stored_evaluation(train(paths))


def _fit(contests: Sequence[_Contest]) -> ReplyModel:
    texts = [reply.words for contest in contests for reply in (contest.winner, contest.loser)]
    measurements = np.vstack([contest.measurements for contest in contests])
    scale, terms = fit_scale(measurements), fit_terms(texts)
    scores = sparse.csr_array(scale(measurements) * _MEASUREMENT_SCALE)
    replies = sparse.hstack([scores, term_matrix(terms, texts)], format="csr")
    leads = replies[::2] - replies[1::2]
    regression = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False)
    regression.fit(sparse.vstack([leads, -leads]), np.repeat([True, False], len(contests)))
    weights, term_weights = np.split(regression.coef_[0], [len(MEASUREMENTS)])
    return ReplyModel(scale, weights * _MEASUREMENT_SCALE, terms, term_weights.astype(np.float16))


def _assess(
    pairs: Sequence[Pair], contests: Sequence[_Contest], split: Split, final: ReplyModel
) -> Evaluation:
    leads_by_fold = []
    for fitted, scored in split.folds:
        model = _fit([contests[row] for row in fitted])
        leads_by_fold.append([contests[row].lead(model) for row in scored])
    leads = np.concatenate(leads_by_fold)
    posts = [pairs[row].post for row in split.scored]
    extra_words = np.array([len(c.winner.words) - len(c.loser.words) for c in contests])
    by_model, longer_right = _credit(leads), _credit(extra_words[split.scored])
    right = np.array(
        [_after_ruling(pairs[row], one) for row, one in zip(split.scored, by_model, strict=True)]
    )
    figures = [
        mean_figure(ACCURACY, right, posts),
        mean_figure("Accuracy, with no reply ruled out", by_model, posts),
        mean_figure("Accuracy, longer reply wins", longer_right, posts),
        mean_figure("Gain over longer reply wins", right - longer_right, posts),
        Figure("Calibration error", calibration_error(by_model, sigmoid(abs(leads)))),
    ]
    method = (
        f"{len(pairs):,} pairs of root replies to {len({pair.post for pair in pairs}):,} "
        f"ChangeMyView posts, without quotes or edits; {split.description}."
    )
    return Evaluation(method, figures, {"Most telling": most_telling(MEASUREMENTS, final.weights)})


def _after_ruling(pair: Pair, credit: float) -> float:
    """As the panel answers: abuse, or a reply that is off the subject, cannot win."""
    ruling = rule_on(Topic.read(pair.title, pair.text), pair.winner, pair.loser)
    if ruling.cant_tell:
        return 0.5
    return float("b" in ruling.faults) if ruling.faults else credit


def _credit(leads: np.ndarray) -> np.ndarray:
    """One where the winner leads, and a half for a tie."""
    return (np.sign(leads) + 1) / 2


def _to_bundle(model: ReplyModel, evaluation: Evaluation) -> Bundle:
    arrays = {
        "mean": model.scale.mean,
        "spread": model.scale.spread,
        "weights": model.weights,
        "rarity": model.terms.rarity,
        "term_weights": model.term_weights,
    }
    return Bundle(arrays, {"terms": model.terms.names, "evaluation": asdict(evaluation)})
