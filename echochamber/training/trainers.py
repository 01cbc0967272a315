"""Training and evaluating the models on the user's own data."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation
from echochamber.panels.stance import BundledStance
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


def train(library: Library, panel: str, paths: Sequence[Path]) -> Bundle:
    name = weights_name(panel)
    if name == "stance":
        return _trainer(name).train(paths, library.settings.data_dir / "checkpoints")
    if name == "thread":
        return _trainer(name).train(paths, _stance_model(library))
    return _trainer(name).train(paths)


def evaluate(library: Library, panel: str, paths: Sequence[Path]) -> Evaluation:
    name = weights_name(panel)
    if name in ("stance", "thread"):
        return _trainer(name).evaluate(paths, _stance_model(library))
    return _trainer(name).evaluate(paths)


def weights_name(panel: str) -> str:
    return _SAME_MODEL.get(panel, panel)


def _trainer(name: str) -> ModuleType:
    return import_module(f"echochamber.training.{_TRAINERS[name]}")


def _stance_model(library: Library) -> BundledStance:
    return BundledStance(library.weights.get()["stance"])
