import zlib

import numpy as np

from echochamber.panels.stance.encoder import Encoding
from echochamber.text.tokens import tokenize


class WordEncoder:
    """Stands in for the transformer: a bag of words, and attention on exclamation marks."""

    def __init__(self, name):
        self.salt = name.rpartition("/")[2]
        self.seen = []

    def encode(self, prompts):
        self.seen += prompts
        return [self._encode(premise) for premise, _ in prompts]

    def _encode(self, premise):
        slots = [zlib.crc32((self.salt + word).encode()) % 256 for word in tokenize(premise)]
        states = np.bincount(slots, minlength=256).repeat(8).astype(np.float16)
        attention = np.array([float(character == "!") for character in premise])
        return Encoding(states, np.arange(len(premise)), attention)
