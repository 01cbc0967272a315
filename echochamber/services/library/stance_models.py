"""The library's stance model, loaded once and shared by every request."""

import threading
from collections.abc import Callable
from typing import TypeVar

from echochamber.panels.stance import BundledStance, StanceModel
from echochamber.services.library.weights import WeightsInUse

T = TypeVar("T")


class StanceModels:
    def __init__(self) -> None:
        self._model: BundledStance | None = None
        self._lock = threading.Lock()
        self.page_turn = threading.Lock()
        """Pages take turns at the model, so that its queue never uses up the threads."""

    def ask(self, weights: WeightsInUse, use: Callable[[StanceModel], T]) -> T:
        with self._lock:
            if self._model is None or self._model.bundle is not weights["stance"]:
                self._model = BundledStance(weights["stance"])
            model = self._model
        return use(model)
