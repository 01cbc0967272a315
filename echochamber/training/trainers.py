"""Training and evaluating the models on the user's own data."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation
from echochamber.services.library import Library

_TRAINERS = {
    "stance": "stance.trainer",
    "thread": "camps.trainer",
    "malleability": "persuasion.malleability_trainer",
    "persuasion": "persuasion.pair_trainer",
    "request": "requests.trainer",
    "leaning": "leaning.trainer",
}
_SAME_MODEL = {"same-side": "stance"}


def train(library: Library, panel: str, paths: Sequence[Path], *, neural: bool) -> Bundle:
    return _run("train", library, panel, paths, neural)


def evaluate(library: Library, panel: str, paths: Sequence[Path], *, neural: bool) -> Evaluation:
    return _run("evaluate", library, panel, paths, neural)


def weights_name(panel: str, *, neural: bool) -> str:
    name = _SAME_MODEL.get(panel, panel)
    return "stance-neural" if neural and name == "stance" else name


def _run(verb: str, library: Library, panel: str, paths: Sequence[Path], neural: bool) -> Any:
    panel = _SAME_MODEL.get(panel, panel)
    if neural and panel not in ("stance", "thread"):
        raise InputError(f"The {panel} panel has no neural model.")
    work = getattr(import_module(f"echochamber.training.{_TRAINERS[panel]}"), verb)
    return (
        work(paths, library.stance_models.neural(library.weights.get())) if neural else work(paths)
    )
