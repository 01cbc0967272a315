"""The language of a text."""

from __future__ import annotations

import io
import lzma
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from echochamber.errors import InputError

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLE_CHARACTERS = 300
# A wrong guess hides a post, and English full of names passes for anything. So another language
# needs better odds than English does, and more words if it is written in plain ASCII.
_ENGLISH_ODDS = 0.05
_OTHER_ODDS = 0.5
_FEWEST_PLAIN_WORDS = 6
# In a longer text, the doubt is between close kin such as Croatian and Bosnian.
_LONG_TEXT_WORDS = 20
_LONG_TEXT_ODDS = 0.35

# Common in English and rare elsewhere, unlike "a", "in", "is", "to" or "was".
_ENGLISH_WORDS = """
about and are because been but could from had has have his how it just more not other our said she
should some than that the their them there they this were what when which who with would you your
"""
_ENGLISH_MARKERS = frozenset(_ENGLISH_WORDS.split())
_FEWEST_MARKERS = 3
_WORDS_PER_MARKER = 12

# Libraries, lens files and API clients know Hebrew and Javanese by their older codes.
_OUR_CODES = {"he": "iw", "jv": "jw"}
_NOT_LANGUAGE = "zxx"
_loading = threading.Lock()


def detect_language(text: str) -> str | None:
    """A code such as `en`, or None for a text that is too short or too mixed to tell."""
    sample = text[:_SAMPLE_CHARACTERS]
    words = sample.lower().split()
    if _is_plainly_english(words):
        return "en"
    with _loading:
        model = _model()
    code, odds = model.classify(sample)
    if code == "en":
        return code if odds > _ENGLISH_ODDS else None
    if code == _NOT_LANGUAGE or (sample.isascii() and len(words) < _FEWEST_PLAIN_WORDS):
        return None
    needed = _LONG_TEXT_ODDS if len(words) >= _LONG_TEXT_WORDS else _OTHER_ODDS
    return _OUR_CODES.get(code, code) if odds > needed else None


def language_name(code: str) -> str:
    return _names().get(code, code)


def language_code(typed: str) -> str:
    """The code for what someone typed, such as `EN`, `en-GB` or `English`."""
    wanted = typed.strip().lower()
    codes = _OUR_CODES | {name.lower(): code for code, name in _names().items()}
    code = wanted.partition("-")[0]
    if code not in _names():
        code = codes.get(code.replace("_", " "), code)
    if code not in _names():
        raise InputError(f"“{typed}” is not a language. Use a code such as en or de.")
    return code


def _is_plainly_english(words: list[str]) -> bool:
    """Settles most English prose quickly, and without loading the model."""
    markers = len(_ENGLISH_MARKERS.intersection(words))
    return markers >= _FEWEST_MARKERS and markers * _WORDS_PER_MARKER >= len(words)


@cache
def _model() -> LanguageIdentifier:
    """py3langid's own loader unpacks to a large temporary file, and so fails on a full disk."""
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    arrays = np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
    # Its other labels, such as Nigerian Pidgin and Wu, take posts from English and Chinese.
    kept = np.isin(arrays["classes"], [*_names(), *_OUR_CODES, _NOT_LANGUAGE])
    return LanguageIdentifier(
        nb_ptc=arrays["ptc"].compress(kept, axis=1),
        nb_pc=arrays["pc"][kept],
        nb_classes=arrays["classes"][kept].tolist(),
        tk_nextmove=memoryview(arrays["nextmove"]),
        tk_row=arrays["nextmove_row"].tolist(),
        tk_output=arrays["out_feat"].tolist(),
        norm_probs=True,
    )


@cache
def _names() -> dict[str, str]:
    """Every code that a library may hold. The model tells only some of them."""
    lines = Path(__file__).with_name("languages.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)
