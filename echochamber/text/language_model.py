"""py3langid's naive Bayes model, applied to many texts at once.

Its own classifier reads one byte at a time in Python, which slows an import by a third. Its own
loader unpacks to a large temporary file, and so fails on a full disk.
"""

import io
import lzma
import unicodedata
from collections.abc import Sequence

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE
from scipy import sparse

from echochamber.text.ngram_trie import NgramTrie

# UTF-8 never has this byte, so no feature spans two texts.
_SEPARATOR = b"\xff"


class LanguageModel:
    def __init__(self, labels: Sequence[str]) -> None:
        """It chooses only among `labels`."""
        arrays = np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
        kept = np.isin(arrays["classes"], labels)
        self._weights = arrays["ptc"].compress(kept, axis=1)
        self._priors = arrays["pc"][kept]
        # A language with two scripts has a column for each.
        self._labels, label_of_column = np.unique(arrays["classes"][kept], return_inverse=True)
        self._columns_to_labels = np.eye(len(self._labels), dtype=np.float32)[label_of_column]
        moves = arrays["nextmove"].reshape(-1, 256)
        self._ngrams = NgramTrie(moves, arrays["nextmove_row"], arrays["out_feat"])

    def classify(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        """Each text's likeliest label and its probability, which is 0 with nothing to go by."""
        encoded = [_encode(text) + _SEPARATOR for text in texts]
        sizes = np.array([len(one) for one in encoded])
        features = self._ngrams.outputs(np.frombuffer(b"".join(encoded), np.uint8))
        found = features >= 0
        rows = np.repeat(np.arange(len(texts)), sizes)[found]
        used, columns = np.unique(features[found], return_inverse=True)
        ones = np.ones(len(rows), np.float32)
        counts = sparse.csr_array((ones, (rows, columns)), shape=(len(texts), len(used)))
        scores = counts.log1p() @ self._weights[used].astype(np.float32) + self._priors
        # Without this, the model is sure of every long text.
        scores /= np.sqrt(np.maximum(sizes - 1, 1))[:, None]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True)) @ self._columns_to_labels
        best = np.where(np.diff(counts.indptr), odds.max(axis=1) / odds.sum(axis=1), 0)
        return list(zip(self._labels[odds.argmax(axis=1)].tolist(), best.tolist(), strict=True))


def _encode(text: str) -> bytes:
    """As the model's training texts were."""
    text = unicodedata.normalize("NFC", text.lower() if text.isupper() else text)
    return text.encode(errors="surrogatepass")
