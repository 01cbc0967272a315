"""Other wordings of a question: turned round, or as a claim where it was a question.

The lists are model-written. A line of `opposites.txt` has phrases, a bar, and their opposites.
A line of `turned.txt` has the checksum of a published question, and then its opposites.
"""

import re
import zlib
from functools import cache
from pathlib import Path
from random import Random

from echochamber.panels.stance.passages import is_asked

_VERBS = "should|is|are|was|were|can|will|would|must"
_CLAIM = re.compile(rf"((?:[\w'’-]+ ){{1,7}}?)({_VERBS})( not|n['’]t)? (.+?)\.?", re.I)
# With one of these about, adding a "not" or swapping a phrase need not reverse the meaning.
_TANGLED = re.compile(
    r"[,;:.] |\b(?:that|which|who|if|when|because|and|but|why|how|what|i|no|nor|never|nothing)\b",
    re.I,
)
_PREAMBLES = {
    re.compile(r"^(?:I|This house) (?:\w+ly )?(?:believes?|think|feel)(?: that)? (?!in )"): "",
    re.compile(r"^This house would "): "We should ",
    re.compile(r"^This house (?:supports|believes in) "): "We should support ",
}
_DISBELIEF = re.compile(r"I (?:don['’]t|do not) (?:believe|think)(?: that)? (?!in )(.+)")
_PHRASE_WORDS = 4
_OF_A_PHRASE = ("Do you support {}?", "We should be in favor of {}", "{}")
_AGAINST_A_PHRASE = ("Do you oppose {}?", "We should be against {}")


def checksum(question: str) -> int:
    return zlib.crc32(question.lower().encode(errors="replace"))


def listed_opposites(question: str) -> list[str]:
    return _turned().get(checksum(question), [])


def reworded(question: str, random: Random) -> str:
    """With the same meaning. Half of the simple claims become questions."""
    if _is_phrase(question):
        return random.choice(_OF_A_PHRASE).format(question)
    return _perhaps_asked(question if random.random() < 0.2 else _bare(question), random)


def turned(question: str, random: Random) -> str | None:
    """With the opposite meaning, where there is a safe way to say it."""
    if written := listed_opposites(question):
        return random.choice(written)
    if _is_phrase(question):
        return random.choice(_AGAINST_A_PHRASE).format(question)
    claim = _bare(question)
    if denied := _DISBELIEF.fullmatch(claim):
        return None if _TANGLED.search(denied[1]) else _capitalised(denied[1])
    if (swapped := _swapped(claim, random)) and (is_asked(claim) or random.random() < 0.85):
        return _perhaps_asked(swapped, random)
    if not (parts := _parts(claim)):
        return None
    subject, verb, negation, rest = parts
    if negation:
        return _perhaps_asked(f"{subject}{verb} {rest}", random)
    return f"{subject}{verb} not {rest}"


def _is_phrase(question: str) -> bool:
    short = len(question.split()) <= _PHRASE_WORDS
    return short and question.islower() and not is_asked(question) and not _parts(question)


def _bare(claim: str) -> str:
    for preamble, replacement in _PREAMBLES.items():
        claim = preamble.sub(replacement, claim)
    return _capitalised(claim)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _parts(claim: str) -> tuple[str, ...] | None:
    match = None if is_asked(claim) or _TANGLED.search(claim) else _CLAIM.fullmatch(claim)
    return match.groups("") if match else None


def _perhaps_asked(claim: str, random: Random) -> str:
    parts = _parts(claim)
    if not parts or parts[2] or random.random() < 0.5:
        return claim
    subject, verb, _, rest = parts
    return f"{verb.capitalize()} {subject[0].lower()}{subject[1:]}{rest}?"


def _swapped(question: str, random: Random) -> str | None:
    if not _TANGLED.search(question):
        for phrases, opposites in _opposites():
            if phrases.search(question):
                return phrases.sub(random.choice(opposites), question, count=1)
    return None


@cache
def _opposites() -> list[tuple[re.Pattern[str], list[str]]]:
    pairs = [[side.split(", ") for side in line] for line in listed("opposites.txt")]
    return [
        (re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.I), opposites)
        for pair in pairs
        for phrases, opposites in (pair, pair[::-1])
    ]


@cache
def _turned() -> dict[int, list[str]]:
    return {int(key, 16): opposites for key, *opposites in listed("turned.txt")}


def listed(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines]
