"""The other side of the very story that was read."""

from echochamber.services.outlets import placing
from echochamber.services.reader import visiting
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.shelves.dissent import dissents
from tests.helpers import add, names, new_reader, picks
from tests.news import REPORTS, a_day, publish, report


def versions(library, *read, **preferences):
    found = picks(library, new_reader(library, *read, **preferences), "bridge")
    return [pick for pick in found if pick.kind == "story"]


def test_each_story_that_was_read_gets_the_other_sides_version(library):
    ids = a_day(library)
    found = versions(library, ids["ferry-left"], ids["tunnel-left"])
    assert [(pick.post.external_id, pick.read_id, pick.is_opposed) for pick in found] == [
        ("tunnel-right", ids["tunnel-left"], True),
        ("ferry-right", ids["ferry-left"], True),
    ]
    assert found[0].reason == "The same story as “Mayor cancels the river tunnel”, from the right."


def test_the_centre_is_not_passed_off_as_the_other_side(library):
    ids = a_day(library)
    assert picks(library, new_reader(library, ids["museum-right"]), "bridge") == []


def test_a_story_that_was_read_from_both_sides_is_done(library):
    ids = a_day(library)
    assert versions(library, ids["ferry-left"], ids["ferry-right"]) == []


def test_with_no_sides_the_wording_differs_and_no_side_is_claimed(library):
    ids = a_day(library, sided=False)
    found = versions(library, ids["ferry-center"])
    assert set(names(found)) == {"ferry-left", "ferry-right"}
    assert all(pick.reason.endswith("in other words.") and not pick.is_opposed for pick in found)


def test_a_reprint_on_the_other_side_is_no_other_version(library):
    ids = a_day(library, sided=False)
    placing.place(library, {"center.example": "left", "reprint.example": "right"})
    assert "ferry-reprint" not in names(
        picks(library, new_reader(library, ids["ferry-center"]), "bridge")
    )


def test_named_camps_are_named_in_the_reason(library):
    ids = a_day(library, sided=False)
    placing.name_camps(library, "Leave", "Remain")
    placing.place(library, {"left.example": "Leave", "right.example": "remain"})
    [pick] = versions(library, ids["tunnel-left"])
    assert pick.reason.endswith("from the “Remain” side.")


def test_a_dismissed_or_muted_version_gives_way_to_another(library):
    ids = a_day(library)
    title, text = (
        "Ferry strike ends in surrender",
        (
            "Crews ended the harbour ferry strike with six percent, and taxpayers foot the "
            "bill for sailings."
        ),
    )
    publish(library, report("ferry-right", id="second", title=title, text=text, outlet="b.example"))
    assert names(versions(library, ids["ferry-left"], muted_outlets=["right.example"])) == [
        "second"
    ]


def test_the_familiar_end_of_the_slider_offers_no_opposed_story(library):
    assert versions(library, a_day(library)["ferry-left"], challenge=0) == []


def test_a_threads_strongest_dissent_is_offered_and_its_praise_is_not(library):
    a_day(library)
    dissent = (
        "No, you are wrong, and you have not shown that at all. Why do you think that the "
        "ferry crews did not deserve a six percent rise after their strike?"
    )
    praise = (
        "Yes, I agree completely. Thank you for putting so well what I have been thinking "
        "about the crews."
    )
    title, text = REPORTS["ferry-right"]
    threads = {"argued": [praise, dissent], "friendly": [praise]}
    ids = add(
        library,
        [
            {"id": name, "title": title, "text": text, "comments": replies}
            for name, replies in threads.items()
        ],
    )
    reader = new_reader(library, ids["argued"])
    visiting.visit(library, reader, ids["friendly"])
    with viewpoint(library, reader) as view:
        assert [(one.post.external_id, one.comment.text) for one in dissents(view)] == [
            ("argued", dissent)
        ]
