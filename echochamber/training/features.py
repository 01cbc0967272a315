"""Fitting the scale and the vocabulary that a linear score needs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from echochamber.panels.linear import Scale, Terms, words_and_pairs
from echochamber.text.counts import stack_rows

_FEWEST_TEXTS = 5
_MOST_TERMS = 30_000


def fit_scale(measurements: np.ndarray) -> Scale:
    spread = measurements.std(axis=0)
    return Scale(measurements.mean(axis=0), np.where(spread > 1e-9, spread, 1))


def fit_terms(texts: Sequence[list[str]]) -> Terms:
    counts = Counter(term for words in texts for term in dict.fromkeys(words_and_pairs(words)))
    common = counts.most_common(_MOST_TERMS)
    names = sorted(term for term, count in common if count >= _FEWEST_TEXTS)
    shares = np.array([counts[name] for name in names]) / len(texts)
    return Terms(names, (1 - np.log(shares)).astype(np.float16))


def term_matrix(terms: Terms, texts: Sequence[list[str]]) -> sparse.csr_array:
    columns, values = zip(*map(terms.vector, texts), strict=True)
    lengths = list(map(len, columns))
    return stack_rows(np.concatenate(columns), lengths, len(terms.names), np.concatenate(values))
