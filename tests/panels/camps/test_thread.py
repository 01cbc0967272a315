import pytest

from echochamber.panels.camps.thread import read_thread
from echochamber.text.comments import Comment

CLAIM = "Zoos are the last refuge of many species."


def own_texts(*comments):
    return [turn.own_text for turn in read_thread(comments).turns]


@pytest.mark.parametrize(
    "quote",
    [
        f"> {CLAIM}",
        "&gt; zoos save",
        CLAIM,
        '"the last refuge of many species."',
        "...ARE the  last refuge of many species",
        "[quote=a]Something said elsewhere.[/quote]",
        f"Originally Posted by a\n{CLAIM}",
    ],
)
def test_quoted_text_stays_with_the_person_quoted(quote):
    reply = Comment("2", "1", "b", f"{quote}\nNonsense.")
    assert own_texts(Comment("1", None, "a", CLAIM), reply) == [CLAIM, "Nonsense."]


def test_a_quote_from_further_up_the_thread_is_dropped_too():
    comments = Comment("1", None, "a", CLAIM), Comment("2", None, "b", f"{CLAIM} Nonsense.")
    assert own_texts(*comments) == [CLAIM, "Nonsense."]


def test_a_reply_listed_before_its_parent_is_still_the_one_that_quotes():
    comments = Comment("2", "1", "b", f"{CLAIM} Nonsense."), Comment("1", None, "a", CLAIM)
    assert own_texts(*comments) == [CLAIM, "Nonsense."]


def test_a_bare_repeat_leaves_the_repeater_no_words():
    assert own_texts(Comment("1", None, "a", CLAIM), Comment("2", "1", "b", CLAIM)) == [CLAIM, ""]


def test_an_author_who_repeats_themselves_is_not_quoting():
    assert own_texts(Comment("1", None, "a", CLAIM), Comment("2", "1", "a", CLAIM)) == [CLAIM] * 2


@pytest.mark.parametrize("author", [None, "", "[deleted]", "Anonymous"])
def test_nameless_authors_are_never_merged(author):
    thread = read_thread([Comment("1", None, author, "Yes."), Comment("2", "1", author, "No.")])
    assert (thread.names, thread.pairs.tolist()) == ([None, None], [[1, 0]])


def test_a_deleted_comment_has_no_speaker_and_no_replies():
    thread = read_thread([Comment("1", None, None, ""), Comment("2", "1", "b", "No.")])
    assert (thread.names, thread.replies) == (["b"], [])


def test_answering_oneself_is_not_a_reply():
    thread = read_thread([Comment("1", None, "a", "Yes."), Comment("2", "1", "a", "Also yes.")])
    assert thread.replies == []


def test_the_first_comment_with_an_id_wins():
    assert own_texts(Comment("1", None, "a", "Yes."), Comment("1", None, "b", "No.")) == ["Yes."]


def test_a_very_deep_thread_is_read_from_its_last_reply():
    chain = [Comment(str(n), str(n - 1), f"u{n}", "No.") for n in range(3000)]
    assert len(read_thread(chain[::-1]).replies) == 2999
