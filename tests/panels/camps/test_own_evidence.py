from echochamber.panels.camps.own_evidence import WORDS_PER_THREAD, passages_to_read
from echochamber.panels.camps.partition import with_majority
from echochamber.panels.camps.thread import read_thread
from echochamber.text.comments import Comment


def test_a_huge_thread_is_read_in_part_and_comments_on_the_subject_go_first():
    chat = [Comment(str(n), None, "a", f"It rained for {n} days in a row.") for n in range(3000)]
    texts = passages_to_read(
        read_thread([*chat, Comment("z", None, "b", "Close the zoo.")]), "Keep zoos?"
    )
    assert texts[3000] == "Close the zoo."
    assert 100 < len(" ".join(texts.values()).split()) <= WORDS_PER_THREAD


def test_whoever_everybody_answers_is_taken_to_be_outnumbered():
    replies = [Comment(str(n), "0", f"u{n}", "No.") for n in range(1, 20)]
    first, *others = with_majority(read_thread([Comment("0", None, "a", "Yes."), *replies]))
    assert first < 0 < min(others)
