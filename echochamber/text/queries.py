"""What a reader types to search or to mute, as the phrases to look for."""

import re
from itertools import accumulate

from echochamber.text.plurals import word_forms
from echochamber.text.search_terms import Term, terms

Wording = tuple[tuple[str, int], ...]
"""Terms, each with its distance from the first."""
Phrase = tuple[Wording, ...]
"""The wording that was typed, and then any others that count as the same."""

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_BETWEEN_WORDS = re.compile(r"[\s;，、。；]|,(?!\d)")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\W*$", re.IGNORECASE)


def search_phrases(query: str) -> list[Phrase]:
    """Each quotation and each other word. A word such as `covid-19` is a phrase too."""
    pieces = [found[0] for found in _QUOTED.finditer(query)]
    pieces += _BETWEEN_WORDS.split(_QUOTED.sub(" ", query))
    return list(dict.fromkeys(filter(None, map(phrase, pieces))))


def phrase(typed: str) -> Phrase:
    """Without quotation marks, its last word may be singular or plural. Empty if it has no term."""
    is_exact = _QUOTED.fullmatch(typed.strip())
    found = terms(typed if is_exact else _POSSESSIVE.sub("", typed))
    if not found:
        return ()
    *leading, last = found
    forms = [last.text] if is_exact or not last.text.isalpha() else word_forms(last.text)
    return tuple(_wording([*leading, Term(form, last.width)]) for form in dict.fromkeys(forms))


def _wording(found: list[Term]) -> Wording:
    distances = accumulate((term.width for term in found), initial=0)
    return tuple(zip((term.text for term in found), distances, strict=False))
