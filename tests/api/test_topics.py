"""Topics, comparisons and the map's questions, over REST and by command."""

import csv
import json

import pytest

from echochamber.services.groups import comparing
from echochamber.services.lenses import fitting
from tests.helpers import TOPICS, add, post, text_of


@pytest.fixture
def topic_ids(library, admin):
    """By subject. In `rent`, the two camps, years and desks use different words."""
    records = []
    for n in range(120):
        side, said = (("left", "rent control"), ("right", "price fixing"))[n % 2]
        one = post(
            "rent", n, leaning=side, outlet=f"{'abcdef'[n % 6]}.example", desk=f"{side} desk"
        )
        records.append(
            one | {"text": f"{one['text']}. It is {said}.", "published_at": f"{2020 + n % 2}-03-02"}
        )
    add(
        library,
        records
        + [
            post("space", n, outlet=f"{'ab'[n % 2]}.example", published_at="2020-03-09")
            for n in range(40)
        ],
    )
    fitting.fit(library, fitting.FitRequest(topics=2))
    return dict(
        zip(("rent", "space"), (one["id"] for one in admin.get("/topics")["items"]), strict=True)
    )


def said(comparison):
    return [[one["phrase"] for one in comparison[group]["phrases"]] for group in "ab"]


def test_a_topic_has_its_size_course_and_shares(topic_ids, api):
    topic = api.get(f"/topics/{topic_ids['rent']}")
    assert (topic["size"], topic["share"]) == (120, 0.75)
    assert [tuple(one.values()) for one in topic["over_time"] if one["posts"]] == [
        ("2020-03", 60, 0.6),
        ("2021-03", 60, 1),
    ]
    assert {"name": "a.example", "posts": 20, "share": 0.5} in topic["shares"]
    assert all(one["external_id"].startswith("rent") for one in topic["typical_posts"])
    assert set(topic["phrases"]) & set(TOPICS["rent"].split())
    api.get("/topics/99", status=404)


def test_a_new_name_shows_everywhere_and_outlives_a_refit(
    topic_ids, library, admin, api, run, tmp_path
):
    key = topic_ids["space"]
    api.put(f"/topics/{key}", {"name": "Sky"}, status=403)
    admin.put(f"/topics/{key}", {"name": "Sky"})
    assert (
        "already"
        in admin.put(f"/topics/{topic_ids['rent']}", {"name": "sky"}, status=422)["message"]
    )
    add(library, [post("space", n) for n in range(40, 200)])
    fitting.refit(library, "default")
    assert api.get("/topics")["items"][0] == {"id": key, "name": "Sky", "size": 200, "share": 0.625}
    for path in ("/map", "/profile", "/lenses/default"):
        assert "'Sky'" in str(api.get(path))
    run("topics", "rename", key, "")
    assert "Sky" not in run("topics", "list").output


def test_a_few_new_posts_move_no_other_post_to_another_topic(library, api):
    def topic_of_each():
        drawn = api.get("/map")
        pairs = zip(drawn["dots"]["id"], drawn["dots"]["topic"], strict=True)
        return {key: drawn["topic_ids"][place] for key, place in pairs}

    add(library, [post(topic, n) for topic in TOPICS for n in range(50)])
    fitting.refit(library, "default")
    before = topic_of_each()
    add(library, [post("rent", n) for n in range(50, 53)])
    fitting.refit(library, "default")
    assert len(before.items() - topic_of_each().items()) <= 2


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"by": "camp", "a": "Left", "b": "right", "q": "tenant"},
        {"by": "period", "a": "2020-01..2020-03-02", "b": "2021"},
        {"by": "desk", "a": "left desk"},
    ],
)
def test_two_groups_are_told_apart_by_their_phrases(topic_ids, admin, query):
    found = admin.get("/compare", topic=topic_ids["rent"], **query)
    assert said(found) == [["rent control"], ["price fixing"]]
    [one] = found["a"]["phrases"]
    assert one["example"] in admin.get(f"/posts/{one['example_post_id']}")["text"]


def test_the_page_and_the_command_give_what_rest_does(topic_ids, api, browser, run):
    assert json.loads(run("compare", "--json").output) == api.get("/compare")
    assert text_of(browser.open("/compare?by=side"), "//ol//b") == "rent control price fixing"
    assert "Typical posts" in text_of(browser.open(f"/topics/{topic_ids['rent']}?by=side"))
    assert len(browser.open("/topics").xpath("//main//tr")) == 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"by": "desk", "a": "left desk"}, "not one of"),
        ({"by": "outlet"}, "Name the first outlet"),
        ({"by": "outlet", "a": "z.example"}, "a.example (40)"),
        ({"by": "period", "a": "last year"}, "not a period"),
        ({"by": "period", "a": "2020", "b": "2020-03"}, "in common"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(topic_ids, api, query, cause):
    assert cause in api.get("/compare", status=422, **query)["message"]


def test_too_many_posts_are_refused_unless_a_sample_is_asked_for(topic_ids, api, monkeypatch):
    monkeypatch.setattr(comparing, "MOST_POSTS", 50)
    api.get("/compare", status=413)
    found = api.get("/compare", sample=40)["a"]
    assert (found["posts"], found["read"]) == (60, 40)


def test_exports_have_the_table_and_each_posts_strength_and_place(topic_ids, run, tmp_path):
    def exported(what, *options):
        run("export", what, tmp_path / "out.csv", *options)
        with (tmp_path / "out.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    rent, space = exported("topics", "--by", "desk")
    assert (json.loads(rent["by_desk"]), space["size"]) == (
        {"left desk": 60, "right desk": 60},
        "40",
    )
    rows = exported("clusters")
    assert {row["cluster"] for row in rows} == {rent["topic"], space["topic"]}
    assert all(0 < float(row["strength"]) <= 1 for row in rows)
    assert len({(row["topics_x"], row["topics_y"]) for row in rows}) > 100


@pytest.mark.parametrize(
    ("question", "on_map", "lit"),
    [
        ({"since": "2021-01-01"}, 60, None),
        ({"outlet": ["a.example", "b.example"]}, 80, None),
        ({"q": '"price fixing"'}, 160, 60),
        ({"colour": "outlet", "picked": "a.example", "until": "2020-03-05"}, 60, 20),
    ],
)
def test_a_filter_takes_dots_away_and_a_search_lights_them_up(
    topic_ids, api, question, on_map, lit
):
    drawn, listed = api.get("/map", **question), api.get("/map/posts", limit=1000, **question)
    dots = drawn["dots"]
    assert (len(dots["id"]), drawn["matches"]) == (on_map, lit)
    matching = [key for key, on in zip(dots["id"], dots["match"] or dots["id"], strict=True) if on]
    assert sorted(one["id"] for one in listed["items"]) == sorted(matching)


def test_a_lasso_lists_the_posts_inside_it(topic_ids, api):
    dots = api.get("/map")["dots"]
    right_half = [key for key, x in zip(dots["id"], dots["x"], strict=True) if x > 0]
    listed = api.get("/map/posts", region="0,-9,9,0,0,9", limit=1000)["items"]
    assert 0 < len(listed) < 160 and sorted(one["id"] for one in listed) == sorted(right_half)
    api.get("/map/posts", region="0,1,2", status=422)


def test_a_hidden_column_cannot_be_asked_about(topic_ids, api):
    api.get("/map/posts", colour="column:desk", picked="left desk", status=422)
    api.get(f"/topics/{topic_ids['rent']}", by="desk", status=422)


def test_names_given_to_the_samples_topics_go_with_the_sample(sample, admin):
    admin.put("/topics/1", {"name": "Invented news"})
    add(sample, [post(topic, n) for topic in TOPICS for n in range(10)])
    fitting.ensure_a_lens(sample)
    names = {one["id"]: one["name"] for one in admin.get("/topics")["items"]}
    assert names[1] != "Invented news"


def test_a_column_with_a_built_in_name_does_not_take_its_place(library, admin, run, tmp_path):
    camps = ("left", "right")
    posts = [post("rent", n, leaning=camps[n % 2]) for n in range(40)]
    add(library, [one | {"side": f"flank {n % 4}", "topic": "x"} for n, one in enumerate(posts)])
    fitting.fit(library, fitting.FitRequest())
    assert admin.get("/compare")["a"]["posts"] == 20
    assert admin.get("/compare", by="column:side", a="flank 0")["a"]["posts"] == 10
    assert admin.get("/map", colour="side", picked="left")["matches"] == 20
    for options, holds_it in (((), False), (("--colour", "topic"), True)):
        run("map", tmp_path / "map.html", *options)
        assert ("column:topic" in (tmp_path / "map.html").read_text("utf-8")) == holds_it
