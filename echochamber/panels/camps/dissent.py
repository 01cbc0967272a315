"""The strongest of the replies that disagree with a post."""

from collections.abc import Sequence

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.camps.disagreement import wording_features
from echochamber.panels.linear import sigmoid
from echochamber.panels.persuasion import strongest_reply
from echochamber.panels.stance.passages import CHANGE_MY_VIEW
from echochamber.text.own_words import own_words

SURE_OF_DISAGREEMENT = 0.7
_FEWEST_WORDS, _FEWEST_WORDS_UNDER_A_LINK = 15, 35
"""A one-line retort is a joke or an insult more often than an argument."""


def strongest_dissent(
    title: str,
    text: str,
    replies: Sequence[str],
    thread_weights: Bundle,
    persuasion_weights: Bundle,
) -> int | None:
    """The index of the most persuasive reply among those that argue against the post."""
    if not replies:
        return None
    said = [own_words(reply).strip() for reply in replies]
    fewest = _FEWEST_WORDS if len(text.split()) >= _FEWEST_WORDS else _FEWEST_WORDS_UNDER_A_LINK
    is_against = np.array([len(words.split()) >= fewest for words in said])
    # ChangeMyView's rules make every direct reply a challenge, however politely it is worded.
    if not CHANGE_MY_VIEW.search(title):
        chances = sigmoid(wording_features(said) @ thread_weights.arrays["wording"])
        is_against &= chances >= SURE_OF_DISAGREEMENT
    against = np.flatnonzero(is_against)
    best = strongest_reply(
        title, text, [replies[index] for index in against.tolist()], persuasion_weights
    )
    return None if best is None else int(against[best])
