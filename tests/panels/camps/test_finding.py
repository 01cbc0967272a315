import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echochamber.errors import ModelError
from echochamber.panels.bundle import shipped
from echochamber.panels.camps import find_camps
from echochamber.panels.stance import BundledStance
from echochamber.text.comments import Comment

MODEL = BundledStance()
QUESTION = "We should keep zoos"
PRAISE = "Zoos help to protect endangered species and provide important education."
BLAME = "Zoos are cruel and harmful, and cages cause animals to suffer."
DEBATE = [
    Comment("1", None, "keeper", PRAISE, 3),
    Comment("2", "1", "critic", f"No, you're wrong. {BLAME}", 1),
    Comment(
        "3", "2", "teacher", "That's not true. Zoos allow children to learn about species.", 90
    ),
    Comment("4", "3", "critic", "You are wrong again. Cages in zoos are dangerous and cruel.", 40),
    Comment("5", "4", "keeper", "No. Why do you ignore how zoos help and save species?", 0),
]


def test_a_debate_splits_into_pro_and_con():
    camps = find_camps(MODEL, DEBATE, QUESTION)
    assert [(camp.name, camp.size) for camp in camps.camps] == [("pro", 2), ("con", 1)]
    assert camps.camp_of_comment == {"1": 0, "2": 1, "3": 0, "4": 1, "5": 0}


def test_the_opposite_question_swaps_the_camps():
    camps = find_camps(MODEL, DEBATE, "We should abolish zoos")
    assert [side.author for side in camps.authors if side.pro > 0.5] == ["critic"]


def test_replies_across_camps_disagree():
    replies = find_camps(MODEL, DEBATE, QUESTION).replies
    assert {(r.author, r.parent_author) for r in replies if r.disagree > 0.7} == {
        ("critic", "keeper"),
        ("keeper", "critic"),
        ("critic", "teacher"),
        ("teacher", "critic"),
    }


def test_an_author_who_states_no_view_is_placed_by_whom_they_oppose():
    heckles = [
        Comment("6", "1", "heckler", "No, you're wrong. That's not how it works."),
        Comment("7", "6", "keeper", "Why not? You have no evidence."),
        Comment("8", "7", "heckler", "No. You don't understand what you are saying."),
    ]
    assert find_camps(MODEL, DEBATE + heckles, QUESTION).camp_of_comment["6"] == 1


@pytest.mark.parametrize(("points", "best"), [(0, "1"), (90, "6")])
def test_of_comments_that_argue_a_camps_side_the_best_liked_is_shown(points, best):
    again = Comment("6", None, "keeper", "Good zoos save rare animals from extinction.", points)
    assert find_camps(MODEL, [*DEBATE, again], QUESTION).camps[0].best_comment_id == best


@pytest.mark.parametrize(
    "question", [None, " ", "Who keeps zoos?", "Should the minimum wage be raised?"]
)
def test_without_a_fitting_question_camps_are_lettered_and_known_by_their_words(question):
    first, second = find_camps(MODEL, DEBATE, question).camps
    assert (first.name, "species" in first.words) == ("camp A", True)
    assert (second.name, "cages" in second.words) == ("camp B", True)


def test_a_friendly_thread_has_no_split():
    texts = ["What a lovely dog!", "Agreed, so cute.", "Exactly! I love him.", "Yep, me too lol."]
    chat = [Comment(str(n), str(n - 1), f"u{n}", text) for n, text in enumerate(texts)]
    camps = find_camps(MODEL, chat, None)
    assert (camps.split, camps.camps, camps.camp_of_comment) == (False, [], {})
    assert all(reply.disagree < 0.5 for reply in camps.replies)


def test_opposed_comments_split_even_if_nobody_replies():
    comments = [Comment("1", None, "a", PRAISE), Comment("2", None, "b", BLAME)]
    assert find_camps(MODEL, comments, QUESTION).camp_of_comment == {"1": 0, "2": 1}


def test_a_foreign_thread_is_not_judged():
    comments = [
        Comment("1", None, "a", "Die Tiere im Zoo leiden sehr, das sollte jeder wissen."),
        Comment("2", "1", "b", "Nein, das stimmt überhaupt nicht, sie werden gut versorgt."),
    ]
    camps = find_camps(MODEL, comments, QUESTION)
    assert "German" in camps.reason
    assert [side.pro for side in camps.authors] == [0.5, 0.5]


def test_an_empty_thread_has_nobody_in_it():
    camps = find_camps(MODEL, [], QUESTION)
    assert (camps.authors, camps.replies, camps.split) == ([], [], False)


def test_another_panels_weights_are_refused():
    with pytest.raises(ModelError, match="not for this version's thread model"):
        find_camps(MODEL, DEBATE, QUESTION, shipped("stance"))


IDS = st.sampled_from("12345")
TANGLES = st.lists(
    st.builds(
        Comment,
        IDS,
        st.none() | IDS,
        st.sampled_from([None, "a", "b", "c"]),
        st.sampled_from(["> quote", *(comment.text for comment in DEBATE)]) | st.text(),
        st.none() | st.integers(-9, 9),
    ),
    max_size=7,
)


@settings(max_examples=80, deadline=None)
@given(TANGLES, st.sampled_from([None, QUESTION]))
def test_any_tangle_of_comments_gets_a_consistent_answer(comments, question):
    camps = find_camps(MODEL, comments, question)
    chances = [side.pro for side in camps.authors] + [reply.disagree for reply in camps.replies]
    assert all(0 < chance < 1 for chance in chances)
    assert set(camps.camp_of_comment.values()) == ({0, 1} if camps.split else set())


def test_each_camp_lists_its_authors():
    camps = find_camps(MODEL, DEBATE, QUESTION).camps
    assert [sorted(camp.authors) for camp in camps] == [["keeper", "teacher"], ["critic"]]


def test_a_sample_leaves_out_the_rivals_words_though_nothing_marks_them():
    reply = Comment("6", "1", "critic", f"{PRAISE}\nNo, cages are prisons, and you know it.", 9999)
    con = find_camps(MODEL, [*DEBATE[:3], reply], QUESTION).camps[1]
    assert (con.best_comment_id, con.sample) == ("6", "No, cages are prisons, and you know it.")


def quarrel(lone_view, crowds_view):
    """One author against eight, who state their view only now and then."""
    comments = [Comment("0", None, "lone", lone_view)]
    for n in range(1, 9):
        view = crowds_view if n == 1 else f"Try reading book {n} again."
        comments += [
            Comment(f"a{n}", "0", f"u{n}", f"No, you're wrong. {view}"),
            Comment(f"b{n}", f"a{n}", "lone", f"No. Why do you ignore point {n}? {lone_view}"),
        ]
    return comments


@pytest.mark.parametrize(("views", "sizes"), [((PRAISE, BLAME), [1, 8]), ((BLAME, PRAISE), [8, 1])])
def test_the_camp_whose_words_are_pro_comes_first_whatever_its_size(views, sizes):
    camps = find_camps(MODEL, quarrel(*views), QUESTION).camps
    assert [camp.size for camp in camps] == sizes


def test_camps_whose_words_all_lean_one_way_are_lettered():
    comments = [
        Comment("1", None, "a", "Zoos are cruel and harmful places."),
        Comment("2", "1", "b", "No, you're wrong. Zoos are harmful and cruel to animals."),
        Comment("3", "2", "a", "No. Why do you never read?"),
    ]
    camps = find_camps(MODEL, comments, QUESTION)
    assert not camps.oriented
    assert "pro" not in [camp.name for camp in camps.camps]


def test_replies_to_a_change_my_view_post_are_never_called_pro_or_con():
    camps = find_camps(MODEL, DEBATE, f"CMV: {QUESTION}")
    assert [camp.name for camp in camps.camps] == ["camp A", "camp B"]
