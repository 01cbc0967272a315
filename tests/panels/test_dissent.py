from echochamber.panels.bundle import shipped
from echochamber.panels.camps.dissent import strongest_dissent

POLITE = (
    "Thank you for this. A gap year helps most when the student chooses it freely, and many "
    "families would find the cost of a required one hard to bear, so I would keep it a choice, "
    "with grants for the poorest students."
)


def dissent(title, *replies):
    return strongest_dissent(title, "", replies, shipped("thread"), shipped("persuasion"))


def test_a_retort_under_a_picture_is_no_dissent():
    assert dissent("My cat", "No, you are wrong. Why do you think that?") is None


def test_a_polite_reply_dissents_only_where_the_rules_say_that_it_must():
    assert dissent("CMV: gap years should be required", "Well said.", POLITE) == 1
    assert dissent("Gap years should be required", "Well said.", POLITE) is None
