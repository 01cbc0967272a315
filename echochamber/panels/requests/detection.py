"""Whether a text asks its readers for help.

These are rules and not a trained model, because a model trained on pizza learns the word "pizza".
"""

import re

from echochamber.panels.bundle import Bundle
from echochamber.text.lexicon import english_words
from echochamber.text.own_words import SPEECH, blank, own_words

_REQUEST_TAG = re.compile(
    r"""
    [\[({<] \W{0,2} (?:(?!feature|pull)\w{1,12}[ ])? req(?:uest)?\b [^\[\](){}]{0,40} [\])}>]
    | \[help\] | (?-i:^REQUEST\b)
    | ^\W{0,3} (?: (?:request|help) [ ]? (?:[-:,~\]]|$) | requesting\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Debaters ask to be convinced, and givers and thankers use the same words as those who ask.
_OTHER_TAG = re.compile(r"\bcmv\b|change my (?:view|mind)|\[(?:offer|thanks)\]", re.IGNORECASE)

_SOMEONE = r"(?:any ?one|any ?body|some ?one|some ?body|any of you|one of you|you guys|a kind \w+)"
_GIVE = (
    r"(?:help|spare|lend|loan|donate|send|buy|give|cover|chip in|contribute|hook|feed|order"
    r"|assist|offer|drive|pick up|recommend|get (?:me|us))"
)
_AID = r"(?:help|assistance|favou?r|advice|donations?|volunteers?|loan|ride|hand)"
_WE = r"(?:i|we|i'm|im|we're)"
_ANY = r"(?:[\w']+ ){0,3}?"


def _phrases(*patterns: str) -> re.Pattern[str]:
    """To be matched against lower-case words between single spaces."""
    return re.compile(rf"(?<![^ ])(?:{'|'.join(patterns)})(?![^ ])")


_PLEA = _phrases(
    rf"(?:can|could|would|will) {_SOMEONE} {_ANY}{_GIVE}",
    r"(?:can|could|would|will) you (?:please )?(?:help|spare|lend|donate)",
    rf"{_SOMEONE} {_ANY}(?:could|willing to|able to|care to|can(?= help| spare)) {_ANY}{_GIVE}",
    r"if you (?:can|could) (?:help|spare|donate|lend)",
    r"(?:please|pls|plz) (?:help|donate|consider (?:helping|donating))|help (?:please|needed)",
    rf"help (?:a|an|this) {_ANY}out|help (?:me|us) (?:out|pay|cover|raise|get through)",
    rf"(?:^|{_WE} {_ANY})(?:need|in need of|asking for|begging for|looking for) {_ANY}{_AID}",
    r"(?:could|would) (?:really|sure|definitely) use|(?:^|i |we )could use (?:a|some)",
    rf"(?:{_WE} {_ANY}would|i'd|we'd|^would) {_ANY}(?:appreciate|grateful|greatful|thankful)",
    rf"(?:would|will) be {_ANY}appreciated|any {_AID} {_ANY}(?:appreciated|helps|welcome)",
    r"anything (?:helps|would help)|thanks? (?:you )?in advance|my gofundme",
    r"(?:i'll|will|promise to|happy to) (?:\w+ )?(?:pay (?:it|this|you) (?:forward|back)|repay)",
    r"(?:hate|embarrassed|ashamed) to (?:ask|beg)",
)
# A request often has no outright plea. Any two of these make one.
_HINTS = (
    _phrases(
        r"(?:(?:i'm|im|am|we're|are|and|a|flat) (?:\w+ )?|^)broke|hungry|starving|can'?t afford",
        r"(?:haven'?t|not) eaten|(?:money|things|times) (?:is|are) (?:\w+ )?(?:tight|tough|rough)",
        r"(?:no|out of|any|short on|low on) (?:money|food|cash|funds)|lost my job|laid off",
        r"(?:until|till?) (?:payday|i get paid)|my (?:next|first|last) pay ?check|unemployed",
    ),
    _phrases(
        rf"(?:would|i'd|we'd) {_ANY}(?:love|like) (?:a|some|to (?:have|get|eat))",
        rf"would (?:\w+ )?(?:be {_ANY}(?:amazing|awesome|great|nice|wonderful)|make (?:my|our))",
        r"would mean (?:a lot|the world|so much)|could (?:\w+ )?(?:use|go for)|craving",
        r"(?:asking|hoping|looking) for (?:a|some)|help (?:me|us)|sob story",
        r"(?:would|could) really (?:help|love|like|enjoy)|just (?:want|need) (?:a|some)",
    ),
    _phrases(
        r"(?:pay|paying|pass) (?:it|this) (?:forward|on|back)|pay (?:back|forward)",
        r"return the favou?r|thanks? (?:you )?for (?:reading|your time|considering|looking)",
    ),
    _phrases(rf"(?:if|hoping|hope) {_SOMEONE}|kind (?:soul|stranger)|feeling generous"),
)
_FIRST_PERSON = frozenset(["i", "i'm", "im", "i've", "i'd", "i'll", "me", "my"])
# Longer texts are mostly articles, where a plea is reported speech or a fundraising footer.
_WORDS_OF_A_NOTE = 120
_PERSONAL_SHARE = 0.03


def is_request(title: str, text: str, bundle: Bundle | None = None) -> bool:
    """The rules need no weights, so `bundle` is there only to match the other calls."""
    if _REQUEST_TAG.search(title):
        return True
    if _OTHER_TAG.search(title):
        return False
    words = english_words(blank(f"{title}\n{own_words(text)}", SPEECH))
    personal = sum(word in _FIRST_PERSON for word in words) >= _PERSONAL_SHARE * len(words)
    if len(words) > _WORDS_OF_A_NOTE and not personal:
        return False
    plain = " ".join(words)
    return bool(_PLEA.search(plain)) or sum(bool(hint.search(plain)) for hint in _HINTS) >= 2
