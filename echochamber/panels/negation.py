"""Whether the words at some place in a text are denied, as in "I will not pay it forward"."""

import re

_LOOK_BACK = 100
# Only words that pass a denial on may stand between, so "can't feed my kids" denies no kids.
_PASSES_ON = """a an any anyone the be been being able to going gonna ever even really very so too
    that at all have got promise plan planning on intend intention of want will would try offer say
    think way i i'm i'll am we provide post show give exactly actually particularly or willing
    bother yet currently feel"""
_DENIAL = re.compile(
    rf"""
    (?: \b(?:i|we)(?:['’](?:m|ll|re|d|ve))?[ ]+
        (?:(?:will|would|shall|am|are|do|have|can|definitely|certainly|probably)[ ]+)* )?
    (?<![\w'’])
    (?: not | no | never | nor | neither | without | cannot | refuse | unable | unwilling | hardly
      | \w+n['’]t | wont | cant | dont | isnt )
    (?:[ ]+(?:{"|".join(_PASSES_ON.replace("'", "['’]").split())}))* [ ]+ \Z
    """,
    re.IGNORECASE | re.VERBOSE,
)
# "I can't thank you enough" gives thanks.
_UNDOES_DENIAL = re.compile(r"(?: \w+){0,2} enough\b| more\b", re.IGNORECASE)


def denial_start(text: str, start: int, end: int) -> int | None:
    """Where the denial of `text[start:end]` begins, or None if nothing denies it."""
    denial = _DENIAL.search(text, max(0, start - _LOOK_BACK), start)
    return denial.start() if denial and not _UNDOES_DENIAL.match(text, end) else None
