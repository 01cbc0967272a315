import pytest

from echochamber.text.phrases import Wording, listed, subject_phrases, telling_phrases


def spellings(text, language=None):
    return {phrase.in_a_sentence for phrase in Wording.of(text, language).phrases}


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("She wrote for the New York Times, mostly.", {"the New York Times"}),
        ("They argued about the border wall.", {"the border wall"}),
        ("It angered President Maria Example, and so on.", {"Maria Example"}),
        ("Despite that, it grew.", set()),
        ("Show HN: A Tiny Compiler In Rust", set()),
        ("Click on the image to enlarge the caption.", set()),
        ("They went and asked Centers for Disease Control about it.", {"Disease Control"}),
        ("It was DISMISSED on Jan. 6, as the jobless rate rose.", set()),
        ("They all went and met Florida Republican Gov. there.", set()),
        ("Read it at https://a.example/the-big-thing now.", set()),
    ],
)
def test_names_and_noun_phrases_are_found_and_nothing_else(text, phrases):
    assert spellings(text) == phrases


def test_another_languages_stop_words_end_its_phrases():
    assert "Mindestlohn" in spellings("Sie streiten sich über den Mindestlohn und mehr.", "de")


def test_two_texts_are_about_what_both_dwell_on():
    texts = (
        "Border wall stalls\nTalks on the border wall ended with the parents.",
        "No border wall\nHe is against the border wall, as are the parents.",
    )
    assert listed(subject_phrases(list(map(Wording.of, texts)), lambda _: 1)) == "the border wall"


def test_texts_that_share_only_stray_words_are_about_nothing():
    texts = (
        "Protests won't stop\nThe news is of marches.",
        "Stop the drug trial\nThe news is of a pill.",
    )
    assert subject_phrases(list(map(Wording.of, texts)), lambda _: 1) == []


def test_no_two_phrases_share_a_word():
    text = Wording.of("They want a tax cut, and the tax cut, not the tax or the cuts, or the tax.")
    assert [phrase.spelling for phrase in telling_phrases([text], lambda _: 1, 3)] == ["tax cut"]
