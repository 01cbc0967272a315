"""Whether a text asks its readers for help.

These are rules and not a trained model, because a model trained on pizza learns the word "pizza".
"""

import re

from echochamber.panels.bundle import Bundle
from echochamber.text.lexicon import english_words
from echochamber.text.own_words import blank, own_words

_TAG = re.compile(
    r"^\W{0,3}(?:request\s?[\]):}-]|req\s?[\])]|help\s?[\]):])|[\[(]request[\])]", re.I
)
_DEBATE = re.compile(r"\bcmv\b|\bchange my (?:view|mind)\b", re.IGNORECASE)
_SPEECH = re.compile(r'["“][^"“”\n]{0,600}["”]')

_SOMEONE = r"(?:any ?one|any ?body|some ?one|some ?body|any of you|one of you|you guys|a kind \w+)"
_GIVE = (
    r"(?:help|spare|lend|loan|donate|send|buy|give|cover|chip in|contribute|hook|feed|order|"
    r"assist|offer|share|drive|pick up|recommend|get (?:me|us))"
)
_AID = r"(?:help|assistance|favou?r|advice|donations?|volunteers?|loan|ride|hand)"
_FILLER = r"(?:\w+ ){0,3}?"
_WE = r"(?:i|we|i'm|im|we're|i am|we are)"
# Each is matched against lower-case words between single spaces.
_PLEAS = (
    rf"(?:can|could|would|will) {_SOMEONE} {_FILLER}{_GIVE}",
    r"(?:can|could|would|will) you (?:please )?(?:help|spare|lend|donate)",
    rf"{_SOMEONE} {_FILLER}(?:can|could|willing to|able to|wants? to|care to) {_FILLER}{_GIVE}",
    r"if you (?:can|could) (?:help|spare|donate|lend)",
    r"(?:please|pls|plz) (?:help|donate|consider (?:helping|donating))|help (?:please|needed)",
    rf"help (?:a|an|this) {_FILLER}out|help (?:me|us) (?:out|pay|cover|raise|get through)",
    rf"(?:^|{_WE} {_FILLER})(?:need|in need of|asking for|begging for|looking for) {_FILLER}{_AID}",
    r"(?:could|would) (?:really|sure|definitely) use|(?:^|i |we )could use (?:a|some)",
    rf"(?:would|i'd|we'd|will) {_FILLER}(?:appreciated?|grateful|greatful|thankful)",
    rf"any {_AID} {_FILLER}(?:appreciated|helps|welcome)|anything (?:helps|would help)",
    r"(?:pay|paying|pass) (?:it|this) forward|return the favou?r|pay you back",
    r"(?:hate|embarrassed|ashamed) to (?:ask|beg)|thanks? (?:you )?in advance|my gofundme",
)
_PLEA = re.compile(rf"\b(?:{'|'.join(_PLEAS)})\b")


def is_request(title: str, text: str, bundle: Bundle | None = None) -> bool:
    """The rules need no weights, so `bundle` is there only to match the other calls."""
    if _TAG.search(title):
        return True
    if _DEBATE.search(title):
        return False
    words = english_words(blank(f"{title}\n{own_words(text)}", _SPEECH))
    return bool(_PLEA.search(" ".join(words)))
