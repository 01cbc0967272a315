"""The names and noun phrases in texts, such as "New York Times" and "the border wall".

There is no parser. A name is a run of capitals inside a sentence. A noun phrase starts after an
article or a preposition, and ends at a stop word or at punctuation.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import regex

from echochamber.text.stopwords import ENGLISH_STOP_WORDS, FILLER_WORDS, stop_words

_CHARACTERS_READ = 1500
_PIECE = regex.compile(r"https?://\S+|(?:\p{Lu}\.){2,}|\w+(?:[-&'’]\w+)*|[^\w ]")
_POSSESSIVE = ("'s", "’s")
_SENTENCE_STARTS_AFTER = frozenset("\n.!?:\"“‘'(—–|")
_DEFINITE = frozenset({"the", "his", "her", "its", "their", "our", "this", "these"})
_ARTICLES = {"a": "a", "an": "an"} | dict.fromkeys(_DEFINITE, "the")
_PREPOSITION_LIST = "about against among by for from in into of on over through under with without"
_PREPOSITIONS = frozenset(_PREPOSITION_LIST.split())
_RANK_LIST = "ceo judge justice president secretary senator speaker vice"
_SHORT_RANKS = frozenset({"dr", "gov", "mr", "mrs", "ms", "rep", "sen"})
_RANKS = _SHORT_RANKS.union(_RANK_LIST.split())
_NO_NOUNS = frozenset({"began", "fell", "grew", "held", "near", "rose", "shot", "struck", "won"})
_JOINERS = frozenset({"and", "for", "of"})
_ARTICLE_ORDER = ("", "the", "a", "an")
_USES_OF_A_SUBJECT = 3
_LONGEST = 3
_LONGEST_NAME = 4
_LONGEST_ACRONYM = 6
_BEST_CONSIDERED = 40
_SAME_WORD_LETTERS = 5


class Phrase(NamedTuple):
    key: str
    """In lower case."""
    spelling: str
    article: str
    is_name: bool

    @property
    def in_a_sentence(self) -> str:
        return f"{self.article} {self.spelling}".lstrip()

    @property
    def words(self) -> list[str]:
        return self.key.replace("-", " ").split()


@dataclass(frozen=True)
class Wording:
    """The start of one text."""

    headline: str
    flat: str
    """Its words and marks in lower case, each between spaces."""
    phrases: list[Phrase]

    @classmethod
    def of(cls, text: str, language: str | None = None) -> Self:
        """The first line is the headline."""
        text = text[:_CHARACTERS_READ].strip()
        stop, lines = stop_words([language or "en"]), [_pieces(line) for line in text.split("\n")]
        # In A Line Like This, capitals say nothing.
        sentences = filter(_is_in_sentence_case, lines)
        found = _plainest(phrase for pieces in sentences for phrase in _phrases(pieces, stop))
        flat = " | ".join(" ".join(pieces) for pieces in lines).lower()
        return cls(text.partition("\n")[0], f" {flat} ", found)

    def uses(self, phrase: Phrase) -> int:
        return self.flat.count(f" {phrase.key} ")

    def dwells_on(self, phrase: Phrase) -> bool:
        headline = self.flat.partition(" | ")[0].replace("-", " ") + " "
        is_named_there = any(
            f" {word} " in headline for word in phrase.words if word not in FILLER_WORDS
        )
        return is_named_there or self.uses(phrase) >= _USES_OF_A_SUBJECT


def telling_phrases(
    texts: Sequence[Wording],
    weight_of: Callable[[str], float],
    count: int,
    *,
    least_texts: int = 1,
    least_uses: int = 2,
    is_wanted: Callable[[Phrase], bool] = lambda _: True,
) -> list[Phrase]:
    """The phrases that most of the texts use and whose words weigh most, no two with one word.

    A word that weighs 0 rules out any phrase but a name.
    """
    candidates = _plainest(phrase for text in texts for phrase in text.phrases)
    weights = {phrase: _weight(phrase, weight_of) for phrase in candidates}
    scores = {}
    heaviest = sorted(weights, key=lambda phrase: -weights[phrase])[: _BEST_CONSIDERED * count]
    for phrase in heaviest:
        uses = [text.uses(phrase) for text in texts]
        spread = len(uses) - uses.count(0)
        if (
            weights[phrase] > 0
            and spread >= least_texts
            and sum(uses) >= least_uses
            and is_wanted(phrase)
        ):
            scores[phrase] = weights[phrase] * (spread * sum(uses) ** 0.5) ** 0.4
    chosen, taken = [], set[str]()
    for phrase in sorted(scores, key=lambda phrase: -scores[phrase]):
        stems = {word[:_SAME_WORD_LETTERS].removesuffix("s") for word in phrase.words}
        if taken.isdisjoint(stems):
            chosen.append(phrase)
            taken |= stems
    return chosen[:count]


def subject_phrases(texts: Sequence[Wording], weight_of: Callable[[str], float]) -> list[Phrase]:
    """What one text is about, or all of a few. Often that cannot be said, and then it is empty."""

    def is_a_subject(phrase: Phrase) -> bool:
        # "Immigration" is a subject by itself, and "the victory" and "a federal judge" are not.
        is_vague = len(phrase.words) == 1 or phrase.article != "the"
        if phrase.article and not phrase.is_name and is_vague:
            return False
        return all(text.dwells_on(phrase) for text in texts)

    return telling_phrases(texts, weight_of, 2, least_texts=len(texts), is_wanted=is_a_subject)


def listed(phrases: Sequence[Phrase]) -> str:
    return " and ".join(phrase.in_a_sentence for phrase in phrases)


def _plainest(phrases: Iterable[Phrase]) -> list[Phrase]:
    """One form of each: a common noun before a name, and then no article, "the" and "a" in turn.

    A name keeps "the" if it ever has it, since only headlines say "Senate" for "the Senate".
    """

    def order(one: Phrase) -> tuple[bool, int]:
        return one.is_name, _ARTICLE_ORDER.index(one.article) * (-1 if one.is_name else 1)

    forms: dict[str, Phrase] = {}
    for phrase in sorted(phrases, key=order):
        forms.setdefault(phrase.key, phrase)
    return list(forms.values())


def _weight(phrase: Phrase, weight_of: Callable[[str], float]) -> float:
    weights = [max(0, weight_of(word)) for word in phrase.words]
    return sum(weights) if phrase.is_name or all(weights) else 0


def _pieces(line: str) -> list[str]:
    """A possessive ending stands apart, so that it ends a phrase."""
    pieces = []
    for piece in _PIECE.findall(line):
        pieces += [piece[:-2], "'s"] if piece.endswith(_POSSESSIVE) else [piece.replace("’", "'")]
    return pieces


def _is_in_sentence_case(pieces: Sequence[str]) -> bool:
    long_words = [piece for piece in pieces if len(piece) > 3]
    return 5 * sum(map(str.islower, long_words)) > len(long_words)


def _phrases(pieces: Sequence[str], stop: frozenset[str]) -> Iterator[Phrase]:
    def is_content(place: int) -> bool:
        piece = pieces[place]
        return piece[0].isalpha() and piece.lower() not in stop and "://" not in piece

    for has_content, run in groupby(range(len(pieces)), is_content):
        if has_content:
            places = list(run)
            before = pieces[places[0] - 1].lower() if places[0] else "\n"
            words = [pieces[place] for place in places]
            if _ends_in_half_a_name(words, pieces[places[-1] + 1 : places[-1] + 4]):
                continue
            yield from filter(_says_something, _in_run(words, before, stop))


def _ends_in_half_a_name(words: Sequence[str], after: Sequence[str]) -> bool:
    """As "asked Centers" does, before "for Disease Control"."""
    is_joined = len(after) == 3 and after[0] in _JOINERS
    is_alone = len(words) == 1 or words[-2].islower()
    return is_alone and is_joined and all(one.istitle() for one in (words[-1], *after[1:]))


def _in_run(words: list[str], before: str, stop: frozenset[str]) -> Iterator[Phrase]:
    article, start = _ARTICLES.get(before, ""), 0
    for is_capital, part in groupby(words, lambda word: word[0].isupper()):
        name = list(part)
        end = start + len(name)
        is_only_a_first_word = end == 1 and before in _SENTENCE_STARTS_AFTER
        # In "the Trump administration", the article is not the name's.
        has_article = article == "the" == before and len(name) == len(words)
        ranks = [place for place, word in enumerate(name, 1) if word.lower() in _RANKS]
        name = name[max(ranks, default=0) :] if ranks != [len(name)] else name
        # The full stop in "Florida Republican Gov." parts a rank from its name.
        name = [] if name and name[-1].lower() in _SHORT_RANKS else name
        if is_capital and 0 < len(name) <= _LONGEST_NAME and not is_only_a_first_word:
            yield _phrase(name, "the" * (has_article and not ranks), is_name=True)
        start = end
    opens_a_noun = (
        article or before in _PREPOSITIONS or (before in stop and before not in ENGLISH_STOP_WORDS)
    )
    last = words[-1]
    is_a_noun = last.islower() and not (last.endswith(("ed", "ly")) or last in _NO_NOUNS)
    if (opens_a_noun or before == "'s") and is_a_noun:
        # "A sweeping new border wall" is also about "the border wall".
        for length in range(min(len(words), 2), min(len(words), _LONGEST) + 1):
            if length < len(words) and words[-length - 1].istitle() and words[-length].istitle():
                continue  # It would cut "New Mexico" in two.
            own_article = article if length == len(words) else "the" * bool(article)
            yield _phrase(words[-length:], "the" if before == "'s" else own_article, is_name=False)


def _phrase(words: Sequence[str], article: str, *, is_name: bool) -> Phrase:
    spelling = " ".join(words)
    return Phrase(spelling.lower(), spelling, article, is_name)


def _says_something(phrase: Phrase) -> bool:
    if any(
        word.isalpha() and word.isupper() and len(word) > _LONGEST_ACRONYM
        for word in phrase.spelling.split()
    ):
        return False
    fillers = [word in FILLER_WORDS for word in phrase.key.split()]
    # "Climate change" and "health plan" end well enough, and "new law" starts badly.
    return len(phrase.key) > 2 and not (all(fillers) if phrase.is_name else fillers[0])
