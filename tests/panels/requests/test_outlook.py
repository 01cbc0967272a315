from datetime import UTC, datetime

import pytest

from echochamber.errors import InputError
from echochamber.panels.requests import judge_request

BARE = ("[Request] Craving pizza", "Drunk with my friends and we want one.")
FULL = (
    "[Request] Out of food until Friday",
    "I was laid off last month and the rent took the last of our money. My daughter and I have "
    "been eating rice since Sunday. Here is our cupboard: https://example.org/cupboard.jpg\n\n"
    "I start a new job this week and will pay it forward. Thank you for reading.",
)
REGULAR = {"account_age_in_days_at_request": 700, "number_of_posts_on_raop_at_request": 2}


def marked(cue_name):
    cue = next(cue for cue in judge_request(*FULL).cues if cue.name == cue_name)
    return [FULL[1][start:end] for start, end in cue.spans]


def test_need_evidence_and_manners_beat_a_bare_craving():
    full, bare = judge_request(*FULL), judge_request(*BARE)
    assert full.success > full.base_rate > bare.success


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Narrative: money", ["rent", "money"]),
        ("Gratitude", ["Thank you"]),
        ("Reciprocity", ["pay it forward"]),
        ("Evidence", ["https://example.org/cupboard.jpg"]),
    ],
)
def test_cues_point_at_their_words(name, words):
    assert marked(name) == words


@pytest.mark.parametrize("tip", ["led to the need", "Thank", "forward", "evidence", "more detail"])
def test_a_bare_request_is_told_once_what_it_lacks(tip):
    assert sum(tip in advice for advice in judge_request(*BARE).advice) == 1


def test_a_promise_to_pay_it_forward_is_no_story_about_money():
    cues = judge_request(BARE[0], BARE[1] + " I will pay it forward.").cues
    assert "Narrative: money" not in [cue.name for cue in cues]


@pytest.mark.parametrize(
    "denial",
    [
        "I will not pay it forward.",
        "I won’t be able to return the favor.",
        "I'm not grateful.",
        "I have no kids.",
        "I am not unemployed.",
        "I can't provide proof.",
        "I'm not a student or a parent.",
    ],
)
def test_what_is_denied_earns_nothing(denial):
    assert judge_request(BARE[0], f"{BARE[1]} {denial}") == judge_request(*BARE)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I have no money.", "Narrative: money"),
        ("I can't feed my kids.", "Narrative: family"),
        ("I can't thank you enough.", "Gratitude"),
        ("I can't wait to pay it forward.", "Reciprocity"),
    ],
)
def test_not_every_negative_is_a_denial(text, name):
    assert name in [cue.name for cue in judge_request(BARE[0], f"{BARE[1]} {text}").cues]


@pytest.mark.parametrize(
    ("tip", "text"),
    [
        ("led to the need", "I lost my job."),
        ("Thank", "Thanks for reading."),
        ("forward", "I will do the same for someone else."),
        ("evidence", "See https://photos.example.org/a1"),
        ("get better", "Things should pick up in two weeks."),
        ("more detail", "The oven in our flat has stopped heating. " * 15),
    ],
)
def test_advice_goes_once_it_is_followed(tip, text):
    assert tip in " ".join(judge_request(*BARE).advice)
    assert tip not in " ".join(judge_request(BARE[0], f"{BARE[1]} {text}").advice)


def test_a_trait_in_the_title_is_a_cue_without_spans():
    cues = judge_request("[Request] For my daughter", BARE[1]).cues
    assert [cue.spans for cue in cues if cue.name == "Narrative: family"] == [[]]


def test_a_request_is_not_told_to_add_what_it_has():
    assert [advice for advice in judge_request(*FULL).advice if "detail" not in advice] == []


def test_reception_names_the_likeliest_of_classes_that_sum_to_one():
    reception = judge_request(*FULL).reception
    assert reception.three_classes[reception.label] == max(reception.three_classes.values())
    assert sum(reception.three_classes.values()) == pytest.approx(1)
    assert sum(reception.four_classes.values()) == pytest.approx(1)


def test_thanks_that_were_edited_in_change_nothing():
    edited = judge_request(BARE[0], BARE[1] + "\n\nEDIT: It came! Thank you so much!")
    assert edited == judge_request(*BARE)


def test_a_regular_does_better_than_a_new_account():
    newcomer = dict.fromkeys(REGULAR, 0)
    regular, new = (judge_request(*FULL, requester=facts) for facts in (REGULAR, newcomer))
    assert regular.success > new.success


def test_the_requester_prefix_is_optional():
    prefixed = {f"requester_{name}": value for name, value in REGULAR.items()}
    assert judge_request(*FULL, requester=prefixed) == judge_request(*FULL, requester=REGULAR)


def test_a_list_of_subreddits_stands_in_for_their_number():
    listed = judge_request(*FULL, requester={"subreddits_at_request": ["aww", "pics"]})
    assert listed == judge_request(*FULL, requester={"number_of_subreddits_at_request": 2})


def test_fields_that_tell_the_outcome_are_ignored():
    leaks = {
        "requester_user_flair": "shroom",
        "requester_received_pizza": True,
        "post_was_edited": True,
        "requester_number_of_posts_on_raop_at_retrieval": 9,
    }
    assert judge_request(*FULL, requester=leaks) == judge_request(*FULL)


@pytest.mark.parametrize("value", ["3", True, [3], float("nan"), float("inf"), 10**400, -1])
def test_a_fact_that_is_not_a_count_is_refused_by_name(value):
    with pytest.raises(InputError, match="number_of_posts_at_request"):
        judge_request(*FULL, requester={"number_of_posts_at_request": value})


def test_karma_may_be_negative():
    outlook = judge_request(*FULL, requester={"upvotes_minus_downvotes_at_request": -20})
    assert outlook.success < judge_request(*FULL).success


def test_a_date_in_the_training_period_is_used():
    early, late = (judge_request(*FULL, datetime(year, 6, 1, tzinfo=UTC)) for year in (2011, 2013))
    assert early.success > late.success


@pytest.mark.parametrize("year", [1, 2026, 9999])
def test_a_date_outside_the_training_period_is_ignored(year):
    assert judge_request(*FULL, datetime(year, 1, 1, tzinfo=UTC)) == judge_request(*FULL)


def test_a_date_without_a_zone_is_taken_as_utc():
    moment = datetime(2012, 6, 1, 12, tzinfo=UTC)
    assert judge_request(*FULL, moment.replace(tzinfo=None)) == judge_request(*FULL, moment)


def test_the_note_gives_the_accuracy_for_what_was_known():
    assert "from text alone" in judge_request(*FULL).accuracy_note
    assert "from text and requester" in judge_request(*FULL, requester=REGULAR).accuracy_note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Pizza please", "too short"),
        ("Ich habe leider kein Geld mehr und würde mich sehr über eine Pizza freuen.", "German"),
    ],
)
def test_an_unreadable_request_gets_the_base_rate_and_the_reason(text, cause):
    outlook = judge_request("", text)
    assert cause in outlook.cant_tell
    assert (outlook.success, outlook.cues) == (outlook.base_rate, [])
    assert ("more detail" in " ".join(outlook.advice)) == (cause == "too short")
