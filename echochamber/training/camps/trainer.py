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
from echochamber.panels.camps.figures import SEEN_TOPIC, UNSEEN_TOPIC
from echochamber.panels.camps.model import KIND
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import BundledStance, NeuralStance, StanceModel
from echochamber.training.camps.cross_fitting import (
    DisagreementFits,
    JointFits,
    sampled_positions,
    shuffled,
)
from echochamber.training.camps.debates import Debate, LabelledReply, read_debates
from echochamber.training.camps.predicates import PredicateFolder, holds_predicates, read_predicates
from echochamber.training.camps.rule_weights import learn
from echochamber.training.camps.scores import Scores

_FOLDS = 5


@dataclass
class _Results:
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    joint: dict[str, dict[str, Any]] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


def train(paths: Sequence[Path], neural: NeuralStance | None = None) -> Bundle:
    """With a neural stance model, the bundle serves that one as well as the bundled one."""
    folders = [f for path in paths if holds_predicates(path) for f in read_predicates(path)]
    debates, replies = read_debates([path for path in paths if not holds_predicates(path)])
    results = _Results()
    if debates:
        _train_on_debates(results, debates, replies, neural)
    elif replies:
        _train_on_replies(results, replies)
    if folders:
        _train_on_folders(results, folders)
    if not results.methods:
        raise InputError("There is nothing to train on: pass at least one file.")
    if not debates:
        results.arrays = shipped(KIND).arrays | results.arrays
        results.joint = results.joint or shipped(KIND).facts["joint"]
    evaluation = Evaluation(" ".join(results.methods), results.figures)
    facts = {"kind": KIND, "joint": results.joint, "evaluation": asdict(evaluation)}
    return Bundle(results.arrays, facts)


def evaluate(paths: Sequence[Path], neural: NeuralStance | None = None) -> Evaluation:
    return stored_evaluation(train(paths, neural))


def _train_on_debates(
    results: _Results,
    debates: list[Debate],
    replies: list[LabelledReply],
    neural: NeuralStance | None,
) -> None:
    if sum(debate.crossings.any() for debate in debates) < 2:
        raise InputError("Need at least 2 threads with replies between authors of known side.")
    topics = np.unique([debate.question for debate in debates], return_inverse=True)[1]
    schemes = {UNSEEN_TOPIC: topics} if topics.any() else {}
    schemes[SEEN_TOPIC] = np.argsort(shuffled(debates)) % _FOLDS
    models: list[StanceModel] = [BundledStance(), *filter(None, [neural])]
    positions_by_model = {model.name: sampled_positions(model, debates) for model in models}
    for scheme, folds in schemes.items():
        disagreement = DisagreementFits(debates, folds, replies)
        fits = JointFits(debates, folds, disagreement)
        for name, positions in positions_by_model.items():
            results.figures += fits.figures(positions, name, scheme)
    results.figures += disagreement.reply_figures()
    for name, positions in positions_by_model.items():
        trained = fits.fit(positions)
        results.joint[name] = asdict(trained.joint)
        if neural and trained.forum_head is not None:
            results.arrays["forum_head"] = trained.forum_head.astype(np.float32)
            results.arrays["fingerprint"] = neural.fingerprint
        labelled = sum(np.count_nonzero(debates[index].sides) for index in positions)
        results.methods.append(
            f"The {name} model: {labelled:,} authors in {len(positions)} threads."
        )
    results.arrays["wording"] = trained.wording_weights.astype(np.float16)
    results.arrays["exchange"] = trained.exchange_weights
    results.methods.append(
        f"Unseen topic leaves out each of {topics.max() + 1} in turn, within topic is "
        f"{_FOLDS}-fold by thread, and {len(replies):,} labelled replies are held out by forum."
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
    if not results.joint:
        rules = asdict(learn([training for training, _ in splits]).rules)
        for name, joint in shipped(KIND).facts["joint"].items():
            results.joint[name] = joint | {"rules": rules}
