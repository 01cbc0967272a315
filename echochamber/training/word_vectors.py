"""Rebuilds the word vectors, which needs the `neural` extra. `train` leaves them as they are.

python -m echochamber.training.word_vectors ARGUMENT_FILE...
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from echochamber.panels.bundle import WEIGHTS_FOLDER, Bundle
from echochamber.panels.stance.questions import common_questions
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tfidf import unit_rows
from echochamber.text.tokens import tokenize
from echochamber.training.stance.arguments import read_arguments

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"

_DIMENSIONS = 128
_BATCH = 256
# Coarse steps compress to half the size and move a cosine by under 0.01.
_STEPS_PER_UNIT = 40


def distil(paths: Sequence[Path]) -> Bundle:
    """Each word's embedding on its own, for the teacher's words and those of the arguments."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER)
    # Rarity is counted by question, or the data's favourite subjects would pass for filler.
    uses = {
        (argument.case.question, word)
        for argument in read_arguments(paths)
        for word in tokenize(argument.case.text)
    }
    questions_using = Counter(word for _, word in uses)
    known = {word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha()}
    known |= {word for word, count in questions_using.items() if count > 2}
    known |= set(tokenize(" ".join(common_questions())))
    words = sorted(known - ENGLISH_STOP_WORDS)
    embeddings = []
    for start in range(0, len(words), _BATCH):
        batch = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        embeddings.append(states.sum(dim=1).numpy())
    centred = unit_rows(np.concatenate(embeddings))
    centred -= centred.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:_DIMENSIONS]
    counts = np.array([questions_using[word] for word in words]) + 5
    arrays = {
        "vectors": np.round(unit_rows(centred @ axes.T) * _STEPS_PER_UNIT).astype(np.int8),
        "rarity": np.log(2 * counts.max() / counts).astype(np.float16),
    }
    return Bundle(arrays, {"words": words, "teacher": TEACHER})


if __name__ == "__main__":
    vectors = distil([Path(name) for name in sys.argv[1:]])
    (WEIGHTS_FOLDER / "words.npz").write_bytes(vectors.to_bytes())
