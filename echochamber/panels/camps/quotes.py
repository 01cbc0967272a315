"""Which sentences of a comment are its author's own, on forums that lose their quote marks."""

import re

from echochamber.text.own_words import QUOTED_LINE
from echochamber.text.sentences import split_sentences

# Anything shorter, such as "I agree with you", is said again by chance.
_RUN_WORDS = 5
_FEWEST_WORDS_OF_A_QUOTE = 3
_QUOTED_SHARE = 0.5
_WORD = re.compile(r"[^\W_]+")
_MARKED = re.compile(r"\[quote\b[^\]]*\].*?(?:\[/quote\]|\Z)", re.I | re.DOTALL)
_ATTRIBUTION = re.compile(r"^\W*(?:originally posted by\b|quote\s*:|\S+ (?:wrote|said):\s*$)", re.I)
_IN_QUOTE_MARKS = re.compile(r"^[ \t]*[\"“][^\"“”\n]{20,}[\"”][ \t.]*$", re.MULTILINE)


class Record:
    """Everything said so far in a thread, and who said it first."""

    def __init__(self) -> None:
        self._first_speaker: dict[int, int] = {}

    def add(self, text: str, speaker: int) -> tuple[list[str], bool]:
        """The comment's own sentences, and whether it quotes anybody."""
        unmarked = text
        for pattern in (_MARKED, QUOTED_LINE, _IN_QUOTE_MARKS):
            unmarked = pattern.sub("\n", unmarked)
        sentences = split_sentences(unmarked)
        own = [s for s in sentences if not _ATTRIBUTION.match(s) and not self._repeats(s, speaker)]
        for run in (run for part in (text, *own) for run in _runs(part)):
            self._first_speaker.setdefault(run, speaker)
        return own, unmarked != text or len(own) < len(sentences)

    def _repeats(self, sentence: str, speaker: int) -> bool:
        """By runs of words, since a quote is often trimmed, respaced or run into the answer."""
        runs = _runs(sentence)
        by_others = [self._first_speaker.get(run, speaker) != speaker for run in runs]
        opens_with_quote = len(runs) > _RUN_WORDS and all(by_others[:_RUN_WORDS])
        return opens_with_quote or sum(by_others) > _QUOTED_SHARE * len(runs)


def _runs(text: str) -> list[int]:
    words = _WORD.findall(text.lower())
    if _FEWEST_WORDS_OF_A_QUOTE <= len(words) < _RUN_WORDS:
        return [hash(tuple(words))]
    return list(map(hash, zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False)))
