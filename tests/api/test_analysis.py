import pytest

from tests.helpers import posts

QUESTION = "Should the minimum wage be raised?"
FOR = "Raising the minimum wage would lift millions of workers out of poverty and help the economy."
AGAINST = (
    "Raising the minimum wage would destroy jobs and hurt the small businesses that hire workers."
)
THREAD = [
    {"id": 1, "author": "a", "text": FOR, "children": [{"id": 2, "author": "b", "text": AGAINST}]}
]


@pytest.mark.parametrize(
    ("panel", "body", "probability", "others"),
    [
        ("stance", {"question": QUESTION, "text": FOR}, "pro", {"label", "model"}),
        ("same-side", {"a": FOR, "b": AGAINST}, "same", {"label", "model"}),
        ("malleability", {"title": None, "text": FOR}, "probability", {"cues"}),
        ("persuasion", {"title": "CMV", "text": FOR, "a": AGAINST, "b": FOR}, "a_wins", {"cues"}),
        (
            "request",
            {"title": "Help", "text": FOR, "created_at": 1350000000},
            "success",
            {"reception", "cues"},
        ),
    ],
)
def test_each_panel_gives_its_promised_fields(api, panel, body, probability, others):
    reply = api.post(f"/analyze/{panel}", body)
    assert 0 < reply[probability] < 1
    assert others <= reply.keys()


def test_a_thread_may_be_nested(api):
    reply = api.post("/analyze/thread", {"question": QUESTION, "comments": THREAD})
    a, b = reply["authors"]
    assert a["pro"] > b["pro"]
    assert [(one["author"], one["parent_author"]) for one in reply["replies"]] == [("b", "a")]


def test_the_opposing_argument_takes_the_other_side(admin):
    yes = "Yes, we should support a higher minimum wage. It benefits, helps and protects workers."
    no = "No, we should not raise the minimum wage. It destroys jobs, and harms and hurts the poor."
    arguments = [{"id": "for", "text": yes}, {"id": "against", "text": no}]
    pro, con, *_ = admin.post("/posts", {"items": [*arguments, *posts()]})["items"]
    for post, other, label in ((pro, con, "con"), (con, pro, "pro")):
        panels = admin.get(f"/posts/{post['id']}/panels", question=QUESTION)
        opposition = panels["argument"]["opposition"]
        assert (opposition["post"]["id"], opposition["stance"]["label"]) == (other["id"], label)
