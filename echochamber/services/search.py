"""Finding posts by their words."""

import re
from dataclasses import dataclass
from functools import reduce

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError
from echochamber.services.corpora import counted_text
from echochamber.services.library import Library
from echochamber.store import changes, posts, selections
from echochamber.store.word_index import Uses
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tokens import tokenize

MOST_WORDS = 32
PHRASE_CANDIDATES = 300

_PHRASE = re.compile(r'["“]([^"“”]+)["”]')
_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 1.2, 0.75, 600
_HEADLINE_BONUS = 1.0


@dataclass(frozen=True)
class _Term:
    post_ids: np.ndarray
    scores: np.ndarray


def search(library: Library, connection: sa.Connection, query: str) -> np.ndarray:
    """Ids of the posts that use every word, best first by BM25 with a bonus for headlines.

    Of a quoted phrase's best matches, only those with the words in that order stay.
    """
    words = list(dict.fromkeys(tokenize(query)))
    if len(words) > MOST_WORDS:
        raise InputError(f"A search may have {MOST_WORDS} words at most.")
    if not words:
        return np.array(selections.titled_with(connection, query.strip()), int)
    library_size = changes.last_post_id(connection)
    terms = [_term(library, connection, word, library_size) for word in words]
    ids = reduce(lambda ids, term: ids[np.isin(ids, term.post_ids)], terms, terms[0].post_ids)
    scores = sum(term.scores[np.searchsorted(term.post_ids, ids)] for term in terms)
    ranked = ids[np.argsort(-np.asarray(scores), kind="stable")]
    phrases = [
        f" {' '.join(words)} " for words in map(tokenize, _PHRASE.findall(query)) if len(words) > 1
    ]
    return _with_phrases(connection, ranked[:PHRASE_CANDIDATES], phrases) if phrases else ranked


def _term(library: Library, connection: sa.Connection, word: str, library_size: int) -> _Term:
    word_ids = library.vocabulary.ids(connection, _forms(word))
    uses = library.word_index.uses(connection, word_ids)
    ids = np.concatenate([use.post_ids for use in uses])
    strengths = np.concatenate([_strength(use) for use in uses])
    # Other forms of the word count for a little less than the one that was typed.
    strengths[len(uses[0].post_ids) :] *= 0.8
    totals = np.bincount(ids, strengths)
    post_ids = np.flatnonzero(totals)
    return _Term(post_ids, totals[post_ids] * np.log(1.5 + library_size / (len(post_ids) + 1)))


def _forms(word: str) -> list[str]:
    """The word and its plain plural or singular."""
    if len(word) < 3 or not word.isascii() or word in ENGLISH_STOP_WORDS or word == "news":
        return [word]
    return [word, word[:-1] if word.endswith("s") and not word.endswith("ss") else f"{word}s"]


def _strength(uses: Uses) -> np.ndarray:
    damping = _SATURATION * (
        1 - _LENGTH_EFFECT + _LENGTH_EFFECT * uses.post_lengths / _USUAL_LENGTH
    )
    return uses.counts / (uses.counts + damping) + _HEADLINE_BONUS * uses.in_headline


def _with_phrases(connection: sa.Connection, ids: np.ndarray, phrases: list[str]) -> np.ndarray:
    records = posts.records(connection, ids.tolist())
    return np.array(
        [key for key in ids.tolist() if _has_phrases(counted_text(records[key]), phrases)], int
    )


def _has_phrases(text: str, phrases: list[str]) -> bool:
    lines = text.lower().split("\n")
    # Tokenising only the lines that could match keeps long posts quick.
    return all(
        any(
            phrase in f" {' '.join(tokenize(line))} "
            for line in lines
            if all(w in line or not w.isascii() or "'" in w for w in phrase.split())
        )
        for phrase in phrases
    )
