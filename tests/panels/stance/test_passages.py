import pytest

from echochamber.panels.stance.passages import Case, passages, relevant_sentences
from echochamber.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rained.", "Did it?", "Yes!"],
        ["Dr. Who met J. Bloggs in the U.S. last May.", "It cost 3.5 dollars."],
        ['She said "Stop."', "(He did.)", "Then he left"],
    ],
)
def test_sentences_end_only_at_real_stops(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_break_ends_a_sentence():
    assert split_sentences("A heading\n\n Its text\r\n") == ["A heading", "Its text"]


def test_the_sentences_on_the_question_are_kept_in_order():
    text = "Zoos cost money. It rained today. Tea is hot. Owls hoot often. Close that zoo."
    assert relevant_sentences("Keep zoos?", text, 6) == ["Zoos cost money.", "Close that zoo."]


def test_text_without_stops_is_cut_into_pieces_to_choose_from():
    pieces = relevant_sentences("Keep zoos?", "rain " * 2000 + "zoos", 100)
    assert pieces[-1].endswith("zoos")
    assert len(" ".join(pieces).split()) <= 100


def test_one_sentence_is_kept_even_if_none_fits():
    assert relevant_sentences("Keep zoos?", "Zoos cost a lot.", 2) == ["Zoos cost a lot."]


def test_further_passages_are_read_only_while_they_name_the_subject():
    case = Case("Keep zoos?", "Zoos cost money. It rained today. Close that zoo. Tea is hot.")
    assert passages(case, 3, 4) == [["Zoos cost money."], ["Close that zoo."]]
