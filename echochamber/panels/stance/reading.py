"""What the model makes of a text of any length, from the passages nearest the question."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from echochamber.panels.linear import sigmoid
from echochamber.panels.stance.model import StanceModel
from echochamber.panels.stance.network import CON, NO_SIDE, PRO
from echochamber.panels.stance.passages import Case, is_asked, passages

PASSAGE_WORDS = 160
MOST_PASSAGES = 3

_MOST_SENTENCES = 3
_FEWEST_WORDS_OF_A_REASON = 5


@dataclass(frozen=True)
class Reading:
    log_odds: float
    """Of pro against con, supposing that the text does take a side."""
    takes_side: float
    sentences: list[str]
    """Of the passage that leans furthest that way."""

    @property
    def pro(self) -> float:
        """A text that takes no side is as near to one as to the other."""
        return 0.5 + self.takes_side * (float(sigmoid(np.array(self.log_odds))) - 0.5)


def read(model: StanceModel, case: Case) -> Reading:
    parts = passages(case, PASSAGE_WORDS, MOST_PASSAGES)
    if not parts:
        return Reading(0, 0, [])
    log_odds, sided = leanings(model, case.question, [" ".join(part) for part in parts])
    # A last passage of one line must not outweigh the full ones before it.
    sizes = np.array([sum(map(len, part)) for part in parts])
    # Passages that agree are more than one witness, though less than several.
    lean = float(np.average(log_odds, weights=sizes * sided) * np.sqrt(sizes.sum() / sizes.max()))
    telling = parts[np.argmax(np.sign(lean) * log_odds * sided * sizes)]
    return Reading(lean, float(np.average(sided, weights=sizes)), telling)


def leanings(model: StanceModel, question: str, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each short text, its log-odds of pro, and its chance of taking a side at all."""
    scores = model.scores([Case(question, text) for text in texts])
    scale = model.calibration.scales[is_asked(question)]
    return scale * (scores[:, PRO] - scores[:, CON]), 1 - softmax(scores, axis=1)[:, NO_SIDE]


def deciding_sentences(model: StanceModel, question: str, reading: Reading) -> list[str]:
    """Those that, each read alone, take the text's side most clearly."""
    whole = [s for s in reading.sentences if len(s.split()) >= _FEWEST_WORDS_OF_A_REASON]
    sentences = whole or reading.sentences
    log_odds, sided = leanings(model, question, sentences)
    weights = np.sign(reading.log_odds) * log_odds * sided
    best = np.argsort(-weights, kind="stable")[:_MOST_SENTENCES]
    return [sentences[i] for i in best if weights[i] > max(weights.max() / 2, 0)]
