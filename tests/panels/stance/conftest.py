import json
import zlib

import numpy as np
import pytest

from echochamber.panels.stance import BundledStance
from echochamber.panels.stance.encoder import Encoding
from echochamber.text.tokens import tokenize

SUBJECTS = ("zoos", "tariffs", "homework", "fireworks", "lotteries", "drones", "bridges", "pianos")
PRO = ("{} are wonderful and help us", "{} bring joy, wonderful stuff", "We love wonderful {}")
CON = ("{} are dreadful and hurt us", "{} bring misery, dreadful stuff", "We loathe dreadful {}")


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


@pytest.fixture(scope="session")
def word_encoder():
    return WordEncoder


@pytest.fixture(scope="session")
def bundled():
    return BundledStance()


@pytest.fixture(scope="session")
def argument_file(tmp_path_factory):
    rows = [
        {"question": f"Should we keep {subject}?", "text": text.format(subject), "side": side}
        for subject in SUBJECTS
        for side, texts in (("pro", PRO), ("con", CON))
        for text in texts
    ]
    path = tmp_path_factory.mktemp("stance") / "arguments.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
