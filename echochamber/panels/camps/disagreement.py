"""How much a reply disagrees with its parent: from its wording, then from the exchange."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from echochamber.panels.camps.grams import WordStream, combine, hash_features, key
from echochamber.panels.camps.thread import Thread

_HASH_BITS = 17
_CHARACTERS_READ = 300
_OPENING_WORDS = 6
_SECOND_PERSON = frozenset(("you", "your", "you're", "yourself"))
_NEGATIONS = frozenset(
    """not no never nor neither cannot can't cant don't dont doesn't doesnt didn't didnt isn't isnt
    aren't wasn't weren't won't wouldn't shouldn't shouldnt couldn't hasn't haven't without nothing
    none nobody hardly""".split()  # noqa: SIM905
)


def wording_features(replies: Sequence[str]) -> sparse.csr_array:
    """A reply shows its hand at the start, so only that is read."""
    texts = [reply[:_CHARACTERS_READ] for reply in replies]
    stream = WordStream(texts)
    words, negations = stream.keys(str), stream.where(_NEGATIONS.__contains__)
    keys = combine(stream.after(negations), words)
    places = np.arange(len(keys)) - (np.cumsum(stream.lengths) - stream.lengths)[stream.rows]
    opening, first = places <= _OPENING_WORDS, places == 1
    grams = [
        (stream.rows, keys),
        (stream.rows[opening], combine(keys[opening], key("OPENING"))),
        (stream.rows[first], combine(keys[first], key("FIRST"))),
        stream.pairs(words),
    ]
    counts: list[ArrayLike] = [
        stream.count(negations),
        stream.count(stream.where(_SECOND_PERSON.__contains__)),
        [text.count("?") for text in texts],
        [text.count("!") for text in texts],
        stream.lengths / 20,
    ]
    tallies = np.column_stack([np.log1p(np.array(counts)).T / 3, np.ones(len(texts))])
    return sparse.hstack(
        [hash_features(grams, len(texts), _HASH_BITS), sparse.csr_array(tallies)], format="csr"
    )


def by_pair(thread: Thread, by_reply: np.ndarray) -> np.ndarray:
    """The mean over each pair's replies."""
    return np.bincount(thread.pair_of_reply, by_reply) / np.bincount(thread.pair_of_reply)


def exchange_signals(thread: Thread, wording: np.ndarray) -> np.ndarray:
    """A row per pair, given each reply's log-odds. People who go back and forth rarely agree."""
    low, high = np.sort(thread.pairs, axis=1).T
    _, exchange_of_pair = np.unique(low * len(thread.names) + high, return_inverse=True)
    exchange_of_reply = exchange_of_pair[thread.pair_of_reply]
    replies = np.bincount(exchange_of_reply)[exchange_of_pair]
    total = np.bincount(exchange_of_reply, wording)[exchange_of_pair]
    return np.column_stack(
        [
            by_pair(thread, wording),
            total / np.sqrt(replies),
            np.log(replies),
            np.bincount(exchange_of_pair)[exchange_of_pair] - 1,
            by_pair(thread, np.array([turn.quotes for turn in thread.replies], float)),
            np.ones(len(replies)),
        ]
    )
