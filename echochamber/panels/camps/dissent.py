"""The strongest of the replies that disagree with a post."""

from collections.abc import Sequence

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.camps.disagreement import wording_features
from echochamber.panels.linear import sigmoid
from echochamber.panels.persuasion import strongest_reply
from echochamber.text.own_words import own_words

SURE_OF_DISAGREEMENT = 0.7


def strongest_dissent(
    title: str,
    text: str,
    replies: Sequence[str],
    thread_weights: Bundle,
    persuasion_weights: Bundle,
) -> int | None:
    """The index of the most persuasive reply among those that are worded as disagreement."""
    if not replies:
        return None
    features = wording_features([own_words(reply).strip() for reply in replies])
    against = np.flatnonzero(
        sigmoid(features @ thread_weights.arrays["wording"]) >= SURE_OF_DISAGREEMENT
    )
    best = strongest_reply(
        title, text, [replies[index] for index in against.tolist()], persuasion_weights
    )
    return None if best is None else int(against[best])
