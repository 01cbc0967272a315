"""The neural stance model: a frozen entailment model under a small trained head."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from echochamber.errors import ModelError
from echochamber.panels.bundle import Bundle
from echochamber.panels.stance.encoder import Encoder, Encoding, Prompt
from echochamber.panels.stance.model import ModelName, TrainedModel
from echochamber.panels.stance.passages import Case, is_asked, passage, relevant_sentences
from echochamber.text.tfidf import unit_rows

DEFAULT_NEURAL_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
PASSAGE_WORDS = 180

_CACHED_PROMPTS = 4096
# Callers take turns at this grain, so that a long thread does not hold up a single verdict.
_PROMPTS_PER_TURN = 16
_PROBE = Case("Should libraries open on Sundays?", "Many people can only visit at the weekend.")
_SAME_MODEL_COSINE = 0.98


def neural_available() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


class NeuralStance(TrainedModel):
    """Cheap to construct and safe to share between threads. It loads on first use."""

    name: ModelName = "neural"
    shipped_as = "stance-neural"

    def __init__(
        self,
        model_name_or_folder: str,
        bundle: Bundle | None = None,
        *,
        load: Callable[[str], Encoder] = Encoder,
    ) -> None:
        super().__init__(bundle)
        self.model_name = model_name_or_folder
        self._load = load
        self._lock = threading.Lock()
        self._recent: OrderedDict[Prompt, Encoding] = OrderedDict()

    def log_odds(self, cases: Sequence[Case]) -> np.ndarray:
        if cases and not self.computes(self.bundle.arrays["fingerprint"]):
            raise ModelError(
                f"The stance head was trained for {self.bundle.facts['model']} and does not fit "
                f"{self.model_name}; train one for it with `flask train stance`."
            )
        return super().log_odds(cases)

    def features(self, cases: Sequence[Case]) -> np.ndarray:
        encodings = self._encode([prompt for case in cases for prompt in _prompts(case)])
        states = np.array([encoding.states for encoding in encodings], np.float32)
        return np.column_stack([states.reshape(len(cases), -1), np.ones(len(cases), np.float32)])

    @cached_property
    def fingerprint(self) -> np.ndarray:
        """Tells models apart by what they compute, since a folder may have any name."""
        return unit_rows(self.features([_PROBE])[0])

    def computes(self, fingerprint: np.ndarray) -> bool:
        """Whether a head trained on the model with that fingerprint fits this one."""
        own = self.fingerprint
        return own.shape == fingerprint.shape and own @ fingerprint > _SAME_MODEL_COSINE

    def weigh_sentences(self, case: Case) -> dict[str, float]:
        sentences = relevant_sentences(*case, PASSAGE_WORDS)
        ends = np.cumsum([len(sentence) + 1 for sentence in sentences]) - 1
        weights = np.zeros(len(sentences))
        for encoding in self._encode(_prompts(case)):
            np.add.at(weights, np.searchsorted(ends, encoding.starts, "right"), encoding.attention)
        return dict(zip(sentences, weights.tolist(), strict=True))

    @cached_property
    def _encoder(self) -> Encoder:
        return self._load(self.model_name)

    def _encode(self, prompts: list[Prompt]) -> list[Encoding]:
        found: dict[Prompt, Encoding] = {}
        waiting = sorted(dict.fromkeys(prompts), key=lambda prompt: len(prompt[0]))
        for start in range(0, len(waiting), _PROMPTS_PER_TURN):
            with self._lock:
                found |= self._encode_through_cache(waiting[start : start + _PROMPTS_PER_TURN])
        return [found[prompt] for prompt in prompts]

    def _encode_through_cache(self, prompts: list[Prompt]) -> dict[Prompt, Encoding]:
        missing = [prompt for prompt in prompts if prompt not in self._recent]
        self._recent.update(zip(missing, self._encoder.encode(missing), strict=True))
        found = {prompt: self._recent.pop(prompt) for prompt in prompts}
        self._recent.update(found)
        while len(self._recent) > _CACHED_PROMPTS:
            self._recent.popitem(last=False)
        return found


def _prompts(case: Case) -> list[Prompt]:
    """One for each side: asking both ways is worth about a point of accuracy."""
    if is_asked(case.question):
        views = ("answers yes to the question", "answers no to the question")
    else:
        views = ("agrees with the claim", "disagrees with the claim")
    premise = passage(case, PASSAGE_WORDS)
    return [(premise, f'The author {view} "{case.question}"') for view in views]
