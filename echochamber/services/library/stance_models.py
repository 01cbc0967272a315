"""Which stance model answers: the neural one where it is installed and loads, else the bundled."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from echochamber.config import Settings
from echochamber.errors import ModelError
from echochamber.panels.bundle import Bundle
from echochamber.panels.stance import (
    DEFAULT_NEURAL_MODEL,
    BundledStance,
    NeuralStance,
    StanceModel,
    neural_available,
)
from echochamber.services.library.weights import WeightsInUse

log = logging.getLogger(__name__)

T = TypeVar("T")

_RETRY_SECONDS = 600


class StanceModels:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.neural_model or DEFAULT_NEURAL_MODEL
        self._bundled: tuple[Bundle, BundledStance] | None = None
        self._neural: tuple[Bundle, NeuralStance] | None = None
        self._retry_at = 0.0
        self._lock = threading.Lock()
        self.page_turn = threading.Lock()
        """Pages take turns at the neural model, so that its queue never uses up the threads."""

    @property
    def has_neural(self) -> bool:
        return self._name.lower() != "off" and time.time() >= self._retry_at and neural_available()

    def bundled(self, weights: WeightsInUse) -> BundledStance:
        bundle = weights["stance"]
        if self._bundled is None or self._bundled[0] is not bundle:
            self._bundled = bundle, BundledStance(bundle)
        return self._bundled[1]

    def neural(self, weights: WeightsInUse) -> NeuralStance:
        if not self.has_neural:
            raise ModelError("This needs the `neural` extra installed, and NEURAL_MODEL not off.")
        bundle = weights["stance-neural"]
        with self._lock:
            if self._neural is None or self._neural[0] is not bundle:
                self._neural = bundle, NeuralStance(self._name, bundle)
            return self._neural[1]

    def ask(
        self, weights: WeightsInUse, use: Callable[[StanceModel], T], *, quick: bool = False
    ) -> T:
        """Every result names the model that gave it."""
        if self.has_neural and not quick:
            try:
                return use(self.neural(weights))
            except ModelError as error:
                self._retry_at = time.time() + _RETRY_SECONDS
                log.warning("%s The bundled model answers instead.", error)
        return use(self.bundled(weights))
