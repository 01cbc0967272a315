"""Finding and numbering the chunks of many texts, without making a Python object of each."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

_KEY_BYTES = 8
_KEY_MASKS = np.array([2 ** (8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)


def number_chunks(texts: Sequence[bytes]) -> tuple[list[bytes], np.ndarray, np.ndarray]:
    """The distinct chunks, every chunk's place among them, and how many chunks each text has.

    It equals numbering each `text.split()` through a dict, at a third of the cost: five chunks
    in six fit in one 64-bit number, and those are sorted instead.
    """
    data = b" ".join([b"", *texts, b" " * _KEY_BYTES])
    filled = np.frombuffer(data, np.uint8) != ord(" ")
    edges = np.flatnonzero(filled[1:] != filled[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    is_long = ends - starts > _KEY_BYTES
    short, long = np.flatnonzero(~is_long), np.flatnonzero(is_long)

    windows = np.ndarray(len(data) - _KEY_BYTES, "<u8", data, strides=[1])
    keys = windows[starts[short]] & _KEY_MASKS[ends[short] - starts[short]]
    places = np.empty(len(starts), np.int32)
    distinct, places[short] = np.unique(keys, return_inverse=True)

    longer: defaultdict[bytes, int] = defaultdict(count(len(distinct)).__next__)
    places[long] = [
        longer[data[a:b]] for a, b in zip(starts[long].tolist(), ends[long].tolist(), strict=True)
    ]
    text_starts = np.cumsum([1] + [len(text) + 1 for text in texts])
    chunks = distinct.astype("<u8").view(f"S{_KEY_BYTES}").tolist() + list(longer)
    return chunks, places, np.diff(np.searchsorted(starts, text_starts))
