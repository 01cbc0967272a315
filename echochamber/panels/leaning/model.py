"""One text's leaning score. It is noisy alone, and `ranking.sides` pools it by outlet."""

from functools import lru_cache

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.leaning.scope import about_american_politics
from echochamber.text.counts import WordCounts
from echochamber.text.tfidf import tfidf


def score_leaning(counts: WordCounts, bundle: Bundle | None = None) -> np.ndarray:
    """Texts by (direction, partisanship), or NaN for a text that is not about American politics.

    Direction is negative to the left. Partisanship is about 0 for the centre and 1 for a wing.
    """
    bundle = bundle or shipped("leaning")
    features = tfidf(counts.over(_columns(bundle)), bundle.arrays["rarity"])
    leaning_scores = features @ bundle.arrays["weights"] + bundle.arrays["intercepts"]
    leaning_scores[~about_american_politics(counts)] = np.nan
    return leaning_scores


@lru_cache(maxsize=2)
def _columns(bundle: Bundle) -> dict[str, int]:
    return {word: column for column, word in enumerate(bundle.facts["words"])}
