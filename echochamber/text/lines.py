"""Fingerprints of a text's lines, so that repeats can be found without rereading it."""

import zlib

import numpy as np

_SHORTEST_LINE = 8
# Nearly every line is unique, and each end of a text is where boilerplate gathers.
_LINES_FROM_EACH_END = 40


def fingerprinted_lines(text: str) -> dict[int, str]:
    lines = [line for line in map(str.strip, text.split("\n")) if len(line) >= _SHORTEST_LINE]
    del lines[_LINES_FROM_EACH_END:-_LINES_FROM_EACH_END]
    return {zlib.crc32(line.encode(errors="ignore")): line for line in lines}


def line_fingerprints(text: str) -> np.ndarray:
    return np.fromiter(fingerprinted_lines(text), "<u4")
