import csv

import pytest

from tests.helpers import text_of
from tests.news import REPORTS, a_day, publish, report


@pytest.fixture
def ids(library):
    return a_day(library)


def titles(reply):
    return [story["title"] for story in reply["items"]]


def lean_left(library, ids):
    """Three reads of the left."""
    return [
        ids["ferry-left"],
        ids["tunnel-left"],
        *publish(library, {"title": "Tax wealth", "leaning": -1}).values(),
    ]


def test_a_story_has_its_coverage_its_reprints_and_each_sides_phrases(api, ids):
    story_id = api.get(f"/posts/{ids['ferry-left']}")["story_id"]
    story = api.get(f"/stories/{story_id}")
    assert story["title"] == REPORTS["ferry-center"][0]
    assert story["sides"] == {"left": 1, "center": 2, "right": 1, "unknown": 0}
    assert {post["id"]: post["reprint_of"] for post in story["posts"] if post["reprint_of"]} == {
        ids["ferry-reprint"]: ids["ferry-center"]
    }
    assert story["phrases"] == {"left": ["living wage"], "right": ["union bosses"]}


def test_stories_are_listed_latest_first_in_pages(api, ids):
    first = api.get("/stories", limit=2)
    rest = api.get("/stories", limit=2, cursor=first["next_cursor"])
    assert [title.split()[0] for title in titles(first) + titles(rest)] == [
        "Prosecutors",
        "Mayor",
        "Ferry",
    ]
    assert rest["next_cursor"] is None
    assert api.get("/stories", since="2100-01-01")["items"] == []


def test_blind_keeps_what_the_readers_side_has_not_covered(library, api, ids):
    assert api.get("/stories", blind=True)["items"] == []
    for post_id in lean_left(library, ids):
        api.post("/visits", {"post_id": post_id})
    assert titles(api.get("/stories", blind=True)) == [REPORTS["museum-center"][0]]


def test_muting_ones_own_outlet_makes_no_blind_spot(library, api, ids):
    for post_id in lean_left(library, ids):
        api.post("/visits", {"post_id": post_id})
    api.patch("/preferences", {"muted_outlets": ["left.example"]})
    assert len(api.get("/stories", blind=True)["items"]) == 1
    assert "left.example" not in str(api.get("/stories"))


def test_a_pick_names_its_story_and_the_read_that_it_answers(api, ids):
    api.post("/visits", {"post_id": ids["ferry-left"]})
    first = api.get("/scores", strategy="bridge")["items"][0]
    assert (first["id"], first["kind"], first["read_id"]) == (
        ids["ferry-right"],
        "story",
        ids["ferry-left"],
    )
    assert first["story_id"] == api.get(f"/posts/{ids['ferry-left']}")["story_id"]


def test_coverage_follows_a_new_post_with_no_worker(admin, ids):
    [new] = admin.post("/posts", {"items": [report("tunnel-left", id="new", outlet="b.example")]})[
        "items"
    ]
    assert {post["id"] for post in admin.get(f"/posts/{new['id']}/coverage")["items"]} == {
        ids["tunnel-left"],
        ids["tunnel-right"],
    }


def test_the_export_brings_the_stories_up_to_date(admin, run, tmp_path):
    admin.post("/posts", {"items": list(map(report, ("ferry-left", "ferry-right", "tunnel-left")))})
    run("export", "stories", tmp_path / "stories.csv")
    with (tmp_path / "stories.csv").open(encoding="utf-8") as file:
        assert [row["story"] for row in csv.DictReader(file)] == ["1", "1", ""]


def test_today_has_the_other_side_what_was_skipped_and_the_days_stories(library, browser, ids):
    for post_id in lean_left(library, ids):
        browser.submit("/visits", post_id=post_id)
    page = browser.open("/today")
    assert REPORTS["ferry-right"][0] in text_of(page, "//*[@id='other-side']")
    assert text_of(page, "//*[@id='skipped']//h2") == "Your side did not cover"
    assert text_of(page, "//*[@id='skipped']//h3") == REPORTS["museum-center"][0]
    largest = page.xpath("//*[@id='stories']//li")[0]
    assert text_of(largest, ".//*[@class='coverage-key']") == "left 1center 2right 1"
    assert (
        text_of(largest, ".//button[@class='opener']")
        == f"{REPORTS['ferry-left'][0]} {REPORTS['ferry-right'][0]}"
    )
    story = browser.open(largest.xpath(".//a/@href")[0])
    assert text_of(story, "//mark") == "living wage union bosses"
    assert len(story.xpath("//*[@class='timeline']/li")) == 4


def test_with_no_sides_the_shelf_does_not_call_itself_the_other_side(library, browser):
    browser.submit("/visits", post_id=a_day(library, sided=False)["ferry-left"])
    assert (
        text_of(browser.open("/today"), "//*[@id='other-side']/h2")
        == "Other takes on what you read"
    )


def test_my_bubble_counts_stories_read_from_more_than_one_side(api, browser, ids):
    for name in ("ferry-left", "ferry-right", "tunnel-left"):
        browser.submit("/visits", post_id=ids[name])
    assert f"1 of the 2 stories that you have read. {REPORTS['ferry-center'][0]}" in text_of(
        browser.open("/bubble")
    )


def test_the_sample_shows_all_of_today_on_first_run(sample, browser):
    page = browser.open("/today")
    assert len(page.xpath("//*[@id='stories']//li")) >= 6
    assert len(page.xpath("//*[@id='skipped']//li")) == 2


def test_today_without_a_lens_leads_to_the_welcome(browser):
    assert "Nothing to read yet" in text_of(browser.open("/today"))
