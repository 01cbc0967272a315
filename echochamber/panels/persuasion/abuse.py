"""Whether a reply insults the person whom it answers. These are rules, so they miss sly abuse."""

import re

from echochamber.text.lexicon import english_words
from echochamber.text.own_words import SPEECH, blank

_NAME = (
    r"(?:(?:idiot|moron|imbecile|cretin|retard|dumbass|jackass|asshole|arsehole|bastard|bitch|cunt"
    r"|prick|dickhead|dipshit|twat|wanker|scumbag|loser|fool|clown|halfwit|dimwit|douchebag"
    r"|parasite)s?"
    r"|scum|piece of (?:shit|garbage|trash)|waste of (?:space|oxygen|air))"
)
_SLUR = (
    r"(?:stupid|dumb|idiotic|moronic|retarded|brainless|brain-?dead|pathetic|worthless|disgusting"
    r"|clueless|delusional)"
)
_PADDING = (
    r"(?:(?:an?|so|such|too|just|really|clearly|obviously|absolute(?:ly)?|complete(?:ly)?|utter(?:ly)?"
    rf"|total(?:ly)?|fucking|damn|little|ignorant|lying|useless|and|{_SLUR}),? )*"
)
_YOU_ARE = r"(?:you['’]?re|you are|you must be|you sound like|people like you are|are you)"
_INSULT = re.compile(
    rf"""\b(?:{_YOU_ARE} {_PADDING}(?:{_NAME}|{_SLUR})|you {_PADDING}{_NAME}(?=[.,!?;:]|$| and\b)"""
    rf"|{_NAME} like you|only {_PADDING}{_NAME} (?:\w+ ){{0,4}}(?:would|could|believes?|thinks?)"
    rf"|your {_SLUR} (?:\w+ )?(?:brain|head|mouth|face|ass|opinion|post)"
    rf"|how {_SLUR} (?:are|can) you"
    r"|(?:fuck|screw) you(?=[.,!]|$| and\b)|(?:fuck|piss) off(?=[.,!]|$| and\b)|go fuck yourself"
    r"|go kill yourself"
    r"|hope (?:that )?you (?:die|choke|rot|drown|burn|get (?:hit|shot|killed|cancer|run over))"
    r"|hope (?:\w+ ){1,3}(?:runs you over|kills you|hits you|shoots you))\b"
    rf"|(?:^|[.!?] )(?:shut (?:the \w+ )?up|kill yourself|go to hell|go die)\b"
    rf"|(?:^|[.!?] )what {_PADDING}{_NAME}\b"
    rf"|(?:^|[.!?] )(?:\w+,? )?{_NAME}[.,!]|\w, {_NAME}[.!?]",
    re.IGNORECASE | re.MULTILINE,
)
# "If you are an idiot" and "I am not saying you're stupid" insult nobody.
_DISOWNED = re.compile(
    r"(?:\b(?:if|unless|when|whether|not|says?|saying|said|tells?|told|call\w*|means?)|n['’]t)\b"
    r"[^.,!?\n]{0,30}\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 45
_RUDE_WORD = re.compile(f"{_NAME}|{_SLUR}")
_FEWEST_RUDE_WORDS = 3
_WORDS_PER_RUDE_WORD = 15


def is_abuse(text: str) -> bool:
    said = blank(text, SPEECH)
    for insult in _INSULT.finditer(said):
        start = insult.start()
        if insult[0][0] in ".!?" or not _DISOWNED.search(said, max(0, start - _LOOK_BACK), start):
            return True
    words = english_words(said)
    rude = set(filter(_RUDE_WORD.fullmatch, words))
    return len(rude) >= max(_FEWEST_RUDE_WORDS, len(words) / _WORDS_PER_RUDE_WORD)
