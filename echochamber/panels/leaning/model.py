"""One text's leaning score. It is noisy alone, and `ranking.outlet_pool` pools it."""

from functools import lru_cache

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.leaning.scope import about_american_politics
from echochamber.text.counts import WordCounts
from echochamber.text.tfidf import tfidf


def score_leaning(counts: WordCounts, bundle: Bundle | None = None) -> np.ndarray:
    """Texts by (direction, partisanship, 1 if it is about American politics and else 0).

    Direction is negative to the left. Partisanship is higher for a wing than for the centre.
    """
    bundle = bundle or shipped("leaning")
    features = tfidf(counts.over(_columns(bundle)), bundle.arrays["rarity"])
    leaning_scores = features @ bundle.arrays["weights"] + bundle.arrays["intercepts"]
    return np.column_stack([leaning_scores, about_american_politics(counts)])


@lru_cache(maxsize=2)
def _columns(bundle: Bundle) -> dict[str, int]:
    return {word: column for column, word in enumerate(bundle.facts["words"])}
