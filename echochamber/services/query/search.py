"""Finding posts by their words."""

import re
from dataclasses import dataclass
from functools import reduce

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError
from echochamber.services.library import Library
from echochamber.services.library.corpora import counted_text
from echochamber.store import changes, posts, selections
from echochamber.store.word_index import Uses
from echochamber.text.plurals import word_forms
from echochamber.text.tokens import tokenize

MOST_WORDS = 32
PHRASE_CANDIDATES = 300

_PHRASE = re.compile(r'["“]([^"“”]+)["”]')
_PIECE = re.compile(r"\w+")
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")
_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 1.2, 0.75, 600
_HEADLINE_BONUS = 1.0


@dataclass(frozen=True)
class _Term:
    post_ids: np.ndarray
    scores: np.ndarray


def search(library: Library, connection: sa.Connection, query: str) -> np.ndarray:
    """Ids of the posts that use every word, best first by BM25 with a bonus for headlines.

    The index has no word order and no numbers, so those are checked in the best matches' text.
    """
    words = list(dict.fromkeys(tokenize(query)))
    if len(words) > MOST_WORDS:
        raise InputError(f"A search may have {MOST_WORDS} words at most.")
    # Scripts without spaces are indexed in pairs, so one character alone is no word either.
    if not words or len(query.strip()) == 1:
        return np.array(selections.titled_with(connection, query.strip()), int)
    library_size = changes.last_post_id(connection)
    terms = [_term(library, connection, word, library_size) for word in words]
    ids = reduce(lambda ids, term: ids[np.isin(ids, term.post_ids)], terms, terms[0].post_ids)
    scores = sum(term.scores[np.searchsorted(term.post_ids, ids)] for term in terms)
    ranked = ids[np.argsort(-np.asarray(scores), kind="stable")]
    phrases = [phrase for phrase in _PHRASE.findall(query) if len(_PIECE.findall(phrase)) > 1]
    phrases += _NUMBER.findall(_PHRASE.sub(" ", query))
    return _with_phrases(connection, ranked[:PHRASE_CANDIDATES], phrases) if phrases else ranked


def _term(library: Library, connection: sa.Connection, word: str, library_size: int) -> _Term:
    word_ids = library.vocabulary.ids(connection, word_forms(word))
    uses = library.word_index.uses(connection, word_ids)
    ids = np.concatenate([use.post_ids for use in uses])
    strengths = np.concatenate([_strength(use) for use in uses])
    # Other forms of the word count for a little less than the one that was typed.
    strengths[len(uses[0].post_ids) :] *= 0.8
    totals = np.bincount(ids, strengths)
    post_ids = np.flatnonzero(totals)
    return _Term(post_ids, totals[post_ids] * np.log(1.5 + library_size / (len(post_ids) + 1)))


def _strength(uses: Uses) -> np.ndarray:
    damping = _SATURATION * (
        1 - _LENGTH_EFFECT + _LENGTH_EFFECT * uses.post_lengths / _USUAL_LENGTH
    )
    return uses.counts / (uses.counts + damping) + _HEADLINE_BONUS * uses.in_headline


def _with_phrases(connection: sa.Connection, ids: np.ndarray, phrases: list[str]) -> np.ndarray:
    pieces = (map(re.escape, _PIECE.findall(phrase.lower())) for phrase in phrases)
    patterns = [re.compile(r"\W+".join(words) + r"(?![a-z0-9])") for words in pieces]
    texts = {
        key: counted_text(post).lower()
        for key, post in posts.records(connection, ids.tolist()).items()
    }
    return np.array(
        [key for key in ids.tolist() if all(_occurs(one, texts[key]) for one in patterns)], int
    )


def _occurs(pattern: re.Pattern[str], text: str) -> bool:
    # A pattern that opens with a look-behind loses the fast scan for its first word.
    before = (text[found.start() - 1 : found.start()] for found in pattern.finditer(text))
    return any(not (character.isascii() and character.isalnum()) for character in before)
