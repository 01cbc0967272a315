"""The two small files that steer a lens: a list of words to leave out, and a table of axes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.sources.files.streams import BAD_BYTE, Budget, EmptyFileError, Overlong, TextFile
from echochamber.sources.files.table_rows import DELIMITERS, split_line
from echochamber.sources.values import as_number, clean, excerpt

LARGEST_TABLE = 100_000_000

_WORD = re.compile(r'[^\s,;|"\ufeff]+')

_Cells = tuple[int, list[str]]


def read_word_list(path: Path | str) -> list[str]:
    """Distinct lower-case words, split at spaces, commas or semicolons. `#` starts a comment."""
    uncommented = (re.split(r"(?:^|\s)#", clean(line).lower())[0] for line in _lines(Path(path)))
    return list(dict.fromkeys(word for line in uncommented for word in _WORD.findall(line)))


def read_axes_table(path: Path | str) -> tuple[list[str], np.ndarray]:
    """imgurPCA's axes.csv: a row of words, then a row for each axis. Weights are axes by words."""
    path = Path(path)
    rows = _cells(list(_lines(path)))
    start = _first_row_of_weights([cells for _, cells in rows])
    if start is None:
        raise InputError(f"{path.name} needs a row of words, then a row of weights for each axis")
    words = [word.lower() for word in rows[start - 1][1]]
    # A data frame writes its row numbers under an empty first name.
    skip = 0 if words[0] else 1
    words = words[skip:]
    if "" in words:
        raise InputError(f"{path.name}: column {words.index('') + skip + 1} has no word")
    weights = [_weights(path, line, cells[skip:], words) for line, cells in rows[start:]]
    return words, np.array(weights)


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file, suppress(EmptyFileError):
            text = TextFile(file, path.name, Budget(LARGEST_TABLE))
            for number, line in enumerate(text.lines(), 1):
                if isinstance(line, Overlong):
                    raise InputError(f"{path.name}, {text.too_long(number)}")
                if BAD_BYTE in line:
                    raise InputError(f"{path.name}, {text.bad_bytes(number)}")
                yield line
            for remark in text.remarks():
                if remark.skipped:
                    raise InputError(f"{path.name}, {remark}")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror})") from None


def _cells(lines: list[str]) -> list[_Cells]:
    """The rows that have content. A comma divides cells only if nothing else does."""
    last = next((line for line in reversed(lines) if re.search(r"\d", line)), "")
    delimiter = next((mark for mark in DELIMITERS[1:] if mark in last), ",")
    rows = []
    for number, line in enumerate(lines, 1):
        cells = [clean(cell) for cell in split_line(line, delimiter)]
        while cells and not cells[-1]:
            cells.pop()
        if any(map(str.isalnum, line)) and not line.startswith("```"):
            rows.append((number, cells))
    return rows


def _first_row_of_weights(rows: list[list[str]]) -> int | None:
    """Titles may stand above the words, some words are numbers, and a weight may be spoilt."""
    numeric = [sum(as_number(cell) is not None for cell in row) / len(row) for row in rows]
    for index in range(1, len(rows)):
        follows_words = numeric[index - 1] < 1 and len(rows[index - 1]) > len(rows[-1]) / 2
        if follows_words and numeric[index] >= 0.5:
            return index
    return None


def _weights(path: Path, line: int, cells: list[str], words: list[str]) -> list[float]:
    where = f"{path.name}, line {line}"
    if len(cells) != len(words):
        raise InputError(f"{where}: {len(cells)} weights for {len(words)} words")
    weights = []
    for word, cell in zip(words, cells, strict=True):
        if (weight := as_number(cell)) is None:
            raise InputError(f"{where}: the weight of {word!r} is {excerpt(cell)}, not a number")
        weights.append(weight)
    return weights
