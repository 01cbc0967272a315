"""Which panels a post gets, through the REST call."""

import pytest

from tests.helpers import posts

QUESTION = "Should the minimum wage be raised?"
FOR = "Yes, we should support a higher minimum wage. It benefits, helps and protects workers."
AGAINST = (
    "No, we should not raise the minimum wage. It destroys jobs, and harms and hurts the poor."
)
REPORT = (
    "The council raised the minimum wage on Tuesday. The mayor said that it benefits, helps and "
    "protects workers, and a spokesman said that it starts in May."
)
COMPLIMENT = (
    "You write beautifully about the minimum wage, and I could not have said it better myself. I "
    "always look forward to your posts (all 40 of them): https://example.org/archive"
)
AGREEMENT = (
    "A higher minimum wage helps workers and benefits the whole economy, and it is not hard to see "
    "why: better pay improves health, reduces poverty and supports families."
)


@pytest.fixture
def panels_of(admin):
    def panels_of(record, *others):
        added = admin.post("/posts", {"items": [record, *others, *posts()]})["items"]
        return admin.get(f"/posts/{added[0]['id']}/panels")

    return panels_of


def opinion(*replies):
    comments = [{"id": n, "author": f"u{n}", "text": text} for n, text in enumerate(replies, 1)]
    return {"title": "CMV: the minimum wage should be raised", "text": FOR, "comments": comments}


def test_a_report_gets_no_stance_even_with_a_question(panels_of):
    found = panels_of({"title": "Wages rise", "text": REPORT, "question": QUESTION})
    assert (found["argument"]["stance"], found["malleability"]) == (None, None)


def test_praise_and_agreement_bring_no_persuasion_panels(panels_of):
    found = panels_of(opinion(COMPLIMENT, AGREEMENT))
    assert (found["counter_argument"], found["malleability"]) == (None, None)


def test_the_counter_argument_is_the_reply_that_disagrees(panels_of):
    found = panels_of(opinion(COMPLIMENT, AGAINST, AGREEMENT))
    assert found["counter_argument"]["text"] == AGAINST
    assert "close to chance" in found["malleability"]["accuracy_note"]


def test_an_opponent_is_found_on_the_posts_own_question(panels_of):
    found = panels_of({"text": FOR}, {"id": "con", "text": AGAINST})
    assert found["argument"]["opposition"]["post"]["external_id"] == "con"


def test_an_ally_a_report_and_another_subject_are_no_opponents(panels_of):
    other = "No, we should not build the stadium. It destroys jobs, and harms and hurts the poor."
    found = panels_of({"text": FOR}, *({"text": text} for text in (AGREEMENT, REPORT, other)))
    assert found["argument"]["stance"]["label"] == "pro"
    assert found["argument"]["opposition"] is None


def test_a_muted_opponent_is_not_offered_from_the_cache(admin, api):
    items = [{"text": FOR}, {"text": AGAINST}, *posts()]
    address = f"/posts/{admin.post('/posts', {'items': items})['items'][0]['id']}/panels"
    assert api.get(address)["argument"]["opposition"]
    api.patch("/preferences", {"muted_words": ["destroys"]})
    assert api.get(address)["argument"]["opposition"] is None
