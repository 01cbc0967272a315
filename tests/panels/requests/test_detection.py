import pytest

from echochamber.panels.requests import is_request

ARTICLE = "The council met on Monday to discuss the budget for the coming year. " * 12


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("[Request] Leeds, a long week", ""),
        ("Request: a winter coat for my son", ""),
        ("Can anyone lend me a ladder this weekend?", ""),
        ("Need help moving a sofa", "It is on the third floor."),
        ("Vet bill", "Our dog needs surgery and we can't cover it. Anything helps."),
        ("Textbooks", "I’m a student and would be so grateful for an old chemistry book."),
        ("Stuck in town", "My car died. I really need a ride to the hospital tomorrow."),
        ("Rough month", "I lost my job last week. A bag of groceries would mean the world."),
    ],
)
def test_a_text_that_asks_for_help_is_a_request(title, text):
    assert is_request(title, text)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("", ""),
        ("The best pizza in town", "I had one last night and I would love a second."),
        ("Senate denies request for more funds", ARTICLE),
        ("Request smuggling in old proxies", ""),
        ("[Feature request] Dark mode", ""),
        ("Floods reach the valley", "“Please help us,” one resident said."),
        ("Council passes budget", ARTICLE + "Please donate to support our reporting."),
        ("CMV: Breakfast is overrated", "Can anyone help me see the other side?"),
        ("A new editor (help files included)", ""),
        ("[Thanks] Dinner arrived", "I promise to pay it forward."),
        ("Moving day", "> Can anyone help me?\nI did, and it took all day."),
    ],
)
def test_other_texts_are_not(title, text):
    assert not is_request(title, text)
