"""Whether a text reports what others say and do. A report quotes both sides and takes neither."""

import re

from echochamber.text.own_words import SPEECH, blank

_ATTRIBUTION = re.compile(
    r"\b(?:said|says|told|tells|according to|announced|reported|spokes\w+"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b"
)
_OWN_VOICE = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|us|[Yy]our?|should|shouldn|must|ought)\b")
_CHARACTERS_READ = 6000
_WORDS_PER_STRAY_ATTRIBUTION = 330


def is_report(text: str) -> bool:
    own = blank(text[:_CHARACTERS_READ], SPEECH)
    stray = len(own.split()) / _WORDS_PER_STRAY_ATTRIBUTION
    return len(_ATTRIBUTION.findall(own)) > stray + len(_OWN_VOICE.findall(own)) / 2
