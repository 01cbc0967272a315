"""Training the stance model, and measuring one on questions that it has not seen."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from echochamber.errors import ModelError
from echochamber.panels.bundle import GRAPH, Bundle
from echochamber.panels.evaluation import Evaluation
from echochamber.panels.stance import BundledStance
from echochamber.panels.stance.model import KIND
from echochamber.training.stance.corpus import read_corpus
from echochamber.training.stance.measuring import UNCALIBRATED, calibrate, measure
from echochamber.training.stance.rewording import checksum


def train(paths: Sequence[Path], checkpoints: Path) -> Bundle:
    corpus = read_corpus(paths)
    seen = {checksum(a.case.question) for a in corpus.part("training") + corpus.part("calibration")}
    try:
        from echochamber.training.stance.export import exported
        from echochamber.training.stance.learning import learn
    except ImportError as error:
        raise ModelError("Training the stance model needs the `neural` extra.") from error
    network, vocabulary = learn(corpus, checkpoints)
    arrays: dict[str, np.ndarray] = {
        GRAPH: np.frombuffer(exported(network), np.uint8),
        "vocabulary": np.frombuffer(vocabulary, np.uint8),
        "seen_questions": np.array(sorted(seen), np.uint32),
    }
    facts = {
        "kind": KIND,
        "taught_topics": corpus.taught_topics,
        "calibration": asdict(UNCALIBRATED),
        "evaluation": asdict(Evaluation("", [])),
    }
    bundle = Bundle(arrays, facts)
    calibration = calibrate(BundledStance(bundle), corpus.part("calibration"))
    bundle = replace(bundle, facts=bundle.facts | {"calibration": asdict(calibration)})
    evaluation = measure(BundledStance(bundle), corpus.part("test"))
    return replace(bundle, facts=bundle.facts | {"evaluation": asdict(evaluation)})


def evaluate(paths: Sequence[Path], model: BundledStance) -> Evaluation:
    """Texts on the questions that the model learned from are left out."""
    seen = set(model.bundle.arrays["seen_questions"].tolist())
    arguments = read_corpus(paths).arguments
    return measure(model, [a for a in arguments if checksum(a.case.question) not in seen])
