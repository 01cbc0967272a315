from echochamber.panels.camps.own_evidence import statement, with_majority
from echochamber.panels.camps.thread import read_thread
from echochamber.text.comments import Comment


def test_a_speakers_own_view_is_preferred_to_the_one_they_restate():
    speech = "So you say that all zoos are wonderful.\nI think that zoos are cruel."
    assert statement(speech, {"zoo"}, 6) == "I think that zoos are cruel."


def test_whoever_everybody_answers_is_taken_to_be_outnumbered():
    replies = [Comment(str(n), "0", f"u{n}", "No.") for n in range(1, 20)]
    first, *others = with_majority(read_thread([Comment("0", None, "a", "Yes."), *replies]))
    assert first < 0 < min(others)
