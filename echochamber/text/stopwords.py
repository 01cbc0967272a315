"""Words that say nothing about a text's subject."""

from collections.abc import Iterable
from functools import lru_cache

from echochamber.text.tokens import tokenize

# Published English lists swallow subjects such as "bill", "fire", "computer" and "research".
_ENGLISH = """
a about above according across actually after again against ago ain't all almost along already
also although always am among an and another any anybody anyone anything anyway are aren't around
as at away back be became because become been before being below best better between both but by
came can can't cannot cant come comes could couldn't did didn't didnt do does doesn't doesnt doing
don't done dont down during each either else enough etc even ever every everyone everything few
for from further get gets getting go goes going gone gonna got had hadn't has hasn't have haven't
having he he'd he'll her here hers herself him himself his how however i i'd i'll i'm i've if im
in including indeed instead into is isn't it it'd it'll its itself ive just least less let like
lot made make makes many may maybe me might mine more most mr mrs ms much must my myself neither
never next no nobody none nor not nothing now of off often oh ok okay on once one only onto or
other others our ours ourselves out over own per perhaps quite rather really said same say saying
says shall she she'd she'll should shouldn't since so some somebody someone something still such
than that that'd that'll thats the their theirs them themselves then there therefore these they
they'd they'll they're they've thing things this those though through thus to told too toward
towards two under unless until up upon us very via was wasn't way we we'd we'll we're we've well
went were weren't what whatever when where whether which while who whom whose why will with within
without won't would wouldn't yeah yes yet you you'd you'll you're you've your youre yours yourself
b c d e f g h j k l m n o p q r s t u v w x y z amp ll nbsp re ve com gif html http https jpg png
monday tuesday wednesday thursday friday saturday sunday
"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())

# These help to place a post, but would be no name for its subject.
_FILLERS = """
ad advertisement amid amount april area article ask aug august available bad big billion bit call
called calls caption case chance change click cmv comment comments continue couple course credit day
days dec december despite early edit effort end enlarge example fact feb february first five
following four friday getty good great group guy half help hide hn hour hours hundreds idea image
images issue issues jan january july june kind large last late latest life link little long look
lots main major man march matter million millions minute minutes moment month months morning move
need new news newsletter next night nov november number oct october official officials open order
part people percent person photo photos piece place plan point points possible post president
problem question questions read reason recent report reports result right second sept september set
show side sign six small source start state statement story subscribe ten thousands three til time
times today toggle top try twitter update url use used using video view want ways week weekend weeks
word words work world year years yesterday
"""
FILLER_WORDS = frozenset(_FILLERS.split())
_LIST_NAMES = {"iw": "he", "no": "nb"}


def stop_words(languages: Iterable[str] = ()) -> frozenset[str]:
    """English ones always count, since English seeps into text in every language."""
    return _with_english(frozenset(languages) - {"en"})


@lru_cache(maxsize=64)
def _with_english(others: frozenset[str]) -> frozenset[str]:
    if not others:
        return ENGLISH_STOP_WORDS
    from stop_words import safe_get_stop_words

    listed = " ".join(
        word for code in others for word in safe_get_stop_words(_LIST_NAMES.get(code, code))
    )
    return ENGLISH_STOP_WORDS.union(tokenize(listed))
