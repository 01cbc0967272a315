"""Words that turn a statement around, and which way a question is worded."""

import re
from collections.abc import Sequence

NEGATIONS = frozenset(
    """not no never nor neither cannot can't cant don't dont doesn't doesnt didn't didnt isn't isnt
    aren't wasn't weren't won't wouldn't shouldn't shouldnt couldn't hasn't haven't without nothing
    none nobody hardly""".split()  # noqa: SIM905
)


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()))


CURB = _any_of(
    r"""bans? bann(?:ed|ing) aboli\w+ aband\w+ prohibit\w* ends? end(?:ed|ing) stop\w* limit\w*
    restrict\w* oppos[ei]\w* against fights? cancel\w* clos(?:e|ed|ing) outlaw\w* criminali[sz]\w+
    repeal\w* remov\w+ scrap(?:ped|ping)? forbid\w* eliminat\w+ reduc\w+ prevent(?:s|ed|ing)?
    censor\w* boycott\w* den(?:y|ied|ying) rid decreas\w+ offen[cs]e lose deter(?:s|rent)? curb\w*
    defund\w* phased? overturn\w* revok\w+ suspend\w* inhibit\w* fewer reject\w* dismantl\w+"""
)
"""Less of something: who favours it speaks ill of that thing."""

HARM = _any_of(
    r"""harm(?:s|ed|ful|ing)? bad wors\w+ danger\w* violat\w+ immoral wrong unfair\w* unjust\w*
    threat\w* undermin\w+ hurt\w* damag\w+ risk[sy]? burden\w* fail\w* discriminat\w+ cancer fraud
    unconstitutional unethical racis[tm] sexist biased misleading addictive cruel evil violence
    abuse susceptible vulnerable improper\w* outdated obsolete waste\w* overrated useless too unsafe
    unhealthy impair\w* injur\w+ anti decline toxic corrupt\w* ineffective unnecessary destroy\w*
    ruin\w* scam hoax myth mistake selfish exploit\w* coerce\w* demeaning detrimental negative\w*
    emissions pollution crimes? poverty inequality murder broken dead"""
)

_REMEDY = _any_of(r"treat(?:s|ment)? protect\w* safeguard\w* guard solves? cures? address")
_SIDE_CLAUSE = frozenset(("because", "who", "which", "when", "without", "while", "if", "such"))
_SHORTEST_MAIN_CLAUSE = 3


def polarity(words: Sequence[str]) -> int:
    """1 if saying yes speaks well of the subject ("allow zoos"), -1 if ill ("abolish zoos")."""
    clause = _main_clause(words)
    harmful = any(map(HARM.fullmatch, clause))
    if harmful and any(map(_REMEDY.fullmatch, clause)):
        return 1
    curbed = any(map(CURB.fullmatch, clause)) or _calls_illegal(clause)
    turns = harmful + curbed + sum(word in NEGATIONS for word in clause)
    return -1 if turns % 2 else 1


def _main_clause(words: Sequence[str]) -> Sequence[str]:
    for index in range(_SHORTEST_MAIN_CLAUSE, len(words)):
        if words[index] in _SIDE_CLAUSE:
            return words[:index]
    return words


def _calls_illegal(words: Sequence[str]) -> bool:
    """True of "should it be illegal", but not of "is illegal immigration rising"."""
    return any(
        word == "illegal" and (index == len(words) - 1 or words[index + 1] in ("to", "in", "for"))
        for index, word in enumerate(words)
    )
