import pytest

from echochamber.panels.persuasion import judge_malleability

TITLE = "CMV: Cities should ban cars from their centres"
PERSONAL = (
    "I think cars make my town worse, but I could be wrong. I admit that I rarely drive, "
    "so maybe I am missing something. Please convince me."
)
COLLECTIVE = (
    "We all know that cars ruin our towns. Nobody ever needs one, and we must never let "
    "anyone tell us otherwise. Our future is at stake."
)


def marked(text, cue_name):
    cue = next(cue for cue in judge_malleability(TITLE, text).cues if cue.name == cue_name)
    return [text[start:end] for start, end in cue.spans]


def test_a_personal_hedged_post_sounds_more_open_than_a_collective_absolute_one():
    personal, collective = (judge_malleability(TITLE, text) for text in (PERSONAL, COLLECTIVE))
    assert personal.probability > personal.base_rate > collective.probability


def test_i_raises_and_we_lowers():
    effects = {
        cue.name: cue.effect for cue in judge_malleability(TITLE, PERSONAL + COLLECTIVE).cues
    }
    assert (effects["I, me, my"], effects["We, us, our"]) == ("raises", "lowers")


def test_cues_point_at_their_words():
    assert marked(COLLECTIVE, "Absolutes") == ["all", "Nobody", "ever", "must", "never", "anyone"]


def test_offsets_survive_quotes_emoji_and_letters_that_grow_in_lower_case():
    text = f"> Maybe so.\nİİİ 🚗 I’m not sure. {PERSONAL}"
    assert marked(text, "Hedges") == ["not sure", "could", "maybe"]


def test_words_inside_a_link_are_not_cues():
    assert marked(f"https://example.org/maybe/i {PERSONAL}", "Hedges") == ["could", "maybe"]


@pytest.mark.parametrize(
    "addition",
    [
        "\n\nEDIT: I was wrong, and I admit it.\n\nI see now that I need my car.",
        "\n\n**Edit 2** I am off to bed.",
        "\n\nUpdate: I am convinced.",
        " Edit: I give in.",
        "\n\n> I think maybe I am quoting someone.",
        "\n\n&gt; I think maybe I am quoting someone.",
        "\n\nHello, users of CMV! This is a footnote. We would like to remind you of our rules.",
        "\n\nI have awarded a delta for the point about buses.",
        "\n\nMy view has been changed. I am glad I asked.",
        "\n\nThanks for all the replies, I learnt a lot.",
    ],
)
def test_what_was_quoted_or_added_later_changes_nothing(addition):
    assert judge_malleability(TITLE, COLLECTIVE + addition) == judge_malleability(TITLE, COLLECTIVE)


@pytest.mark.parametrize(
    "opening",
    ["EDIT: I give in.\n\n", "Cars (edit: I mean vans) aside. ", "Edit videos all day. "],
)
def test_the_post_after_a_leading_or_bracketed_edit_is_still_read(opening):
    assert marked(opening + COLLECTIVE, "We, us, our") == ["We", "our", "we", "us", "Our"]


@pytest.mark.parametrize(
    ("title", "text", "cause"),
    [
        ("", "", "too short"),
        ("Cars are bad", "I think so.", "too short"),
        ("Cars are bad", f"> {PERSONAL}", "too short"),
        (
            "Los coches",
            "Creo que las ciudades deberían prohibir los coches en el centro, porque hacen "
            "mucho ruido y ensucian el aire que respiramos todos los días.",
            "Spanish",
        ),
    ],
)
def test_an_unreadable_post_gets_the_base_rate_and_the_reason(title, text, cause):
    result = judge_malleability(title, text)
    assert cause in result.cant_tell
    assert (result.probability, result.cues) == (0.44, [])


def test_a_text_unlike_any_in_training_gets_no_confident_answer():
    assert judge_malleability(TITLE, "I think that I know my mind. " * 2000).probability < 0.7


def test_a_denied_habit_is_no_cue():
    opening = "Trams are a fine way to cross a town, and the town is the better for them. "
    names = [
        {cue.name for cue in judge_malleability("", opening + ending).cues}
        for ending in ("They are always late.", "They are not always late.")
    ]
    assert names[0] - names[1] == {"Absolutes"}
