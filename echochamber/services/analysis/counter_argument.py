"""The reply that is likeliest to change an author's view, among those that argue against it."""

import re
from itertools import islice

from echochamber.panels.camps.disagreement import wording_features
from echochamber.panels.camps.dissent import SURE_OF_DISAGREEMENT
from echochamber.panels.linear import sigmoid
from echochamber.panels.persuasion.pairs import strongest_first
from echochamber.panels.stance import StanceModel, judge_many
from echochamber.panels.stance.passages import CHANGE_MY_VIEW
from echochamber.services.analysis.positions import Piece
from echochamber.services.library.weights import WeightsInUse
from echochamber.text.comments import Comment
from echochamber.text.own_words import own_words

_MOST_JUDGED = 8
_FEWEST_WORDS = 15
_OPPOSED_FROM = 0.8
_OPPOSED_IF_EXPECTED_FROM = 0.7
# The stance model has met few compliments, and takes some for objections.
_APPLAUSE = re.compile(
    r"""\b(?: agreed? | exactly | well[ -](?:said|put|written|argued|done) | spot[ ]on | thanks?
    | bravo | congratulations | you(?:[ ]are|['’]re)[ ](?:\w+[ ])?right | said[ ]it[ ]better
    | love[ds]? | enjoy\w* | admire | look[ ]forward | beautiful\w* | thoughtful | insightful
    | inspiring | great | excellent | wonderful | brilliant | lovely | fantastic | amazing )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING_CHARACTERS = 200
_TURN = re.compile(r"\b(?:but|however|although|though|yet|except|disagree)\b", re.IGNORECASE)
_OBJECTION = re.compile(r"\b(?:no|not|never|cannot|wrong|instead)\b|n['’]t\b|\?", re.IGNORECASE)


def direct_replies(piece: Piece) -> list[Comment]:
    """From others, and long enough to argue something."""
    author = piece.post.author
    return [
        comment
        for comment in piece.content.comments
        if comment.parent_id is None
        and not (author and comment.author == author)
        and len(comment.text.split()) >= _FEWEST_WORDS
    ]


def best_counter_argument(
    model: StanceModel, weights: WeightsInUse, piece: Piece, question: str, *, is_pro: bool
) -> Comment | None:
    """`is_pro` is the post's own side on `question`."""
    must_challenge = bool(CHANGE_MY_VIEW.search(piece.post.title))

    def disagrees(reply: Comment) -> bool:
        said = own_words(reply.text).strip()
        if not _may_object(said):
            return False
        pro = judge_many(model, question, [said], sentences=False)[0].pro
        wording = sigmoid(wording_features([said]) @ weights["thread"].arrays["wording"])[0]
        is_expected = must_challenge or wording >= SURE_OF_DISAGREEMENT
        needed = _OPPOSED_IF_EXPECTED_FROM if is_expected else _OPPOSED_FROM
        return (1 - pro if is_pro else pro) >= needed

    replies = direct_replies(piece)
    texts = [reply.text for reply in replies]
    ranked = strongest_first(piece.post.title, piece.content.text, texts, weights["persuasion"])
    return next(filter(disagrees, (replies[index] for index in islice(ranked, _MOST_JUDGED))), None)


def _may_object(said: str) -> bool:
    is_warm = _APPLAUSE.search(said[:_OPENING_CHARACTERS])
    return bool(_TURN.search(said) or (_OBJECTION.search(said) and not is_warm))
