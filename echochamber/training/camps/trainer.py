"""Training and cross-validating the thread model.

Whatever the files cannot teach is kept from the shipped weights: replies alone teach only the
wording of disagreement, and predicate folders, which hold no text, only the rule weights.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.camps.model import KIND
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import BundledStance
from echochamber.training.camps.cross_fitting import (
    DisagreementFits,
    JointFits,
    shuffled,
    unseen_positions,
)
from echochamber.training.camps.debates import Debate, LabelledReply, read_debates
from echochamber.training.camps.predicates import PredicateFolder, holds_predicates, read_predicates
from echochamber.training.camps.rule_weights import learn
from echochamber.training.camps.scores import Scores

_FOLDS = 5


@dataclass
class _Results:
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


def train(paths: Sequence[Path], model: BundledStance) -> Bundle:
    folders = [f for path in paths if holds_predicates(path) for f in read_predicates(path)]
    debates, replies = read_debates([path for path in paths if not holds_predicates(path)])
    results = _Results()
    if debates:
        _train_on_debates(results, debates, replies, model)
    elif replies:
        _train_on_replies(results, replies)
    if folders:
        _train_on_folders(results, folders)
    if not results.methods:
        raise InputError("There is nothing to train on: pass at least one file.")
    if not debates:
        results.arrays = shipped(KIND).arrays | results.arrays
        results.facts = shipped(KIND).facts | results.facts
    evaluation = Evaluation(" ".join(results.methods), results.figures)
    facts = results.facts | {"kind": KIND, "evaluation": asdict(evaluation)}
    return Bundle(results.arrays, facts)


def evaluate(paths: Sequence[Path], model: BundledStance) -> Evaluation:
    return stored_evaluation(train(paths, model))


def _train_on_debates(
    results: _Results, debates: list[Debate], replies: list[LabelledReply], model: BundledStance
) -> None:
    positions = unseen_positions(model, debates)
    if len(positions) < 2:
        raise InputError(
            "Need at least 2 threads with replies between authors of known side, on questions "
            "whose threads the stance model was not trained on."
        )
    topics = {debates[index].question for index in positions}
    if len(topics) > 1:
        folds = np.unique([debate.question for debate in debates], return_inverse=True)[1]
        scheme = f"leaving out each of their {len(topics)} topics in turn"
    else:
        ranked = sorted(shuffled(debates), key=lambda index: index not in positions)
        folds = np.argsort(ranked) % _FOLDS
        scheme = f"by {_FOLDS}-fold cross-validation by thread, within one topic"
    disagreement = DisagreementFits(debates, folds, replies)
    fits = JointFits(debates, folds, disagreement, positions)
    results.figures += [*fits.figures(), *disagreement.reply_figures()]
    trained = fits.fit()
    results.facts = {"joint": asdict(trained.joint), "naming_scale": trained.naming_scale}
    results.arrays["wording"] = trained.wording_weights.astype(np.float16)
    results.arrays["exchange"] = trained.exchange_weights
    labelled = sum(np.count_nonzero(debates[index].sides) for index in positions)
    results.methods.append(
        f"{labelled:,} authors in {len(positions)} threads, on topics whose threads the stance "
        f"model was not trained on, {scheme}. {len(replies):,} labelled replies are held out by "
        "forum."
    )


def _train_on_replies(results: _Results, replies: list[LabelledReply]) -> None:
    relations = {reply.relation for reply in replies}
    if len({reply.forum for reply in replies}) < 2 or not {"agree", "disagree"} <= relations:
        raise InputError("Need agreeing and disagreeing replies, from at least 2 forums.")
    fits = DisagreementFits([], np.empty(0, int), replies)
    results.arrays["wording"] = fits.wording.weights.astype(np.float16)
    results.figures += fits.reply_figures()
    results.methods.append(f"{len(replies):,} labelled replies, leaving out each forum in turn.")


def _train_on_folders(results: _Results, folders: list[PredicateFolder]) -> None:
    """Each `test` folder is scored with weights learned on the `train` folder beside it."""
    graphs = {folder.place: folder.graph for folder in folders}
    splits = [
        (graphs[place.with_name("train")], graph)
        for place, graph in graphs.items()
        if place.name == "test" and place.with_name("train") in graphs
    ]
    if not splits or not all(graph.sides.any() for split in splits for graph in split):
        raise InputError(
            "Need a `train` and a `test` folder side by side, each with isProAuth.csv."
        )
    answers = [learn([training]).infer(test.evidence) for training, test in splits]
    tests = [test for _, test in splits]
    results.figures += Scores.of(
        [graph.sides for graph in tests],
        [sigmoid(graph.evidence.stance[:, 0]) for graph in tests],
        [answer.pro for answer in answers],
    ).figures("Authors, predicate folders")
    results.figures += Scores.of(
        [graph.crossings for graph in tests],
        [sigmoid(graph.evidence.disagreement) for graph in tests],
        [answer.disagree for answer in answers],
    ).figures("Replies, predicate folders")
    results.methods.append(f"{len(splits)} train and test splits of predicate folders.")
    if not results.facts:
        rules = asdict(learn([training for training, _ in splits]).rules)
        results.facts["joint"] = shipped(KIND).facts["joint"] | {"rules": rules}
