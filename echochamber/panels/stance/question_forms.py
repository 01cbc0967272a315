"""Whether a question can be answered yes or no, by its grammar. A claim always can."""

import re

from echochamber.panels.stance.passages import is_asked
from echochamber.text.tokens import tokenize

_HELPER = (
    r"(?:is|are|am|was|were|do|does|did|has|have|had|can|cannot|could|will|would|shall|should"
    r"|may|might|must|ought|won|ain)(?:n?['’]t)?\b"
)
_ASKING = r"(?:who|whom|whose|what|which|when|where|why|how)\b"
_LEADING = r"\W*(?:(?:and|but|so|in|on|at|to|for|by|of|from|with|since|under|about) )?"

_YES_OR_NO_CLAUSE = re.compile(rf"(?:^\W*|[,:;.?—–] ?| - ){_HELPER}", re.I)
_ASKS_FOR_A_THING = re.compile(
    rf"(?:^|[,:;.?] ){_LEADING}{_ASKING}|\b{_ASKING}\W*$|^\S+(?: \S+)? or \S+(?: \S+)?$", re.I
)
_STARTS_BY_ASKING = re.compile(rf"{_LEADING}{_ASKING}", re.I)
# "What is best" asks, where "What we did is wrong" claims.
_CLAIM_DESPITE_ASKING = re.compile(
    rf"{_LEADING}{_ASKING} (?!{_HELPER}|(?:many|much|long|old|often|far|kind|sort|time)\b)"
    rf"(?:\S+ ){{2,}}{_HELPER}|why (?!{_HELPER})\S+ \S",
    re.I,
)
_NEVER_YES_OR_NO = re.compile(
    rf"""^\W*(?:please[ ])?(?:tell[ ]me|explain|describe|summari[sz]e|translate|list[ ]the)\b
    | ^\W*(?:can|could|do|does)[ ](?:you|anyone)[ ](?:tell|know|explain|describe|summari[sz]e)\b
    | ^\W*{_ASKING}[ ]{_HELPER}[^.:?]*\W*$
    | \b(?:good[ ]or[ ]bad|right[ ]or[ ]wrong|better[ ]or[ ]worse|for[ ]or[ ]against)\W*$""",
    re.I | re.VERBOSE,
)


_OPPOSITES = (
    "banned allowed, banned legal, banned permitted, ban allow, legal illegal, raised lowered, "
    "raise lower, higher lower, more fewer, increased decreased, increase decrease, "
    "stricter looser, kept abolished, keep abolish, help harm, help hurt, true false, good bad, "
    "right wrong, better worse, safe dangerous, stay leave"
)
_EITHER_OR = re.compile(
    "|".join(
        rf"\b(?:{one} or {other}|{other} or {one})\b"
        for one, other in map(str.split, _OPPOSITES.split(", "))
    ),
    re.I,
)


def has_two_sides(question: str) -> bool:
    if is_asked(question) and _EITHER_OR.search(question):
        return False
    if len(tokenize(question)) < 2 or _NEVER_YES_OR_NO.search(question):
        return False
    if is_asked(question):
        return bool(_YES_OR_NO_CLAUSE.search(question) or not _ASKS_FOR_A_THING.search(question))
    return bool(_CLAIM_DESPITE_ASKING.match(question) or not _STARTS_BY_ASKING.match(question))
