import pytest

from tests.helpers import post, posts


@pytest.fixture
def ids(admin):
    records = [
        *posts(outlet="own.example", leaning="left"),
        post("rent", 20, outlet="guest.example", leaning="right"),
    ]
    return {
        item["external_id"]: item["id"]
        for item in admin.post("/posts", {"items": records})["items"]
    }


def ranked(admin, **query):
    return [
        item["external_id"]
        for item in admin.get("/scores", reader="u/1", limit=100, **query)["items"]
    ]


def test_articles_are_ranked_or_gone_on_the_next_call(admin, ids):
    admin.post("/visits", {"post_id": ids["rent-0"]}, reader="u/1")
    admin.post("/posts", {"items": [post("space", 50), post("space", 51, id="rent-1")]})
    admin.delete(f"/posts/{ids['space-0']}")
    assert {"space-50", "rent-1"} <= set(ranked(admin)[:-7])
    assert "space-0" not in ranked(admin)


def test_a_bad_record_is_reported_in_its_place_and_the_rest_are_kept(admin):
    reply = admin.post("/posts", {"items": [post("rent", 1), {"title": "x", "leaning": "up"}, 5]})
    assert (reply["new"], reply["skipped"]) == (1, 2)
    assert "leaning" in reply["items"][1]["error"]


def test_visits_arrive_in_batches_under_the_sites_own_ids(admin, ids):
    visits = [
        {"reader": "u/1", "external_id": "rent-0", "visited_at": "2026-02-01T10:00:00Z"},
        {"reader": "u/1", "post_id": ids["space-0"], "visited_at": "2026-01-01"},
        {"reader": "u/2", "external_id": "gone"},
    ]
    assert admin.post("/visits/batch", {"items": visits}) == {
        "recorded": 2,
        "problems": ["item 2: there is no post gone"],
    }
    assert [one["post_id"] for one in admin.get("/visits", reader="u/1")["items"]] == [
        ids["rent-0"],
        ids["space-0"],
    ]
    assert admin.get("/audience", since="2026-01-15")["posts"] == 1


def test_an_erased_reader_leaves_no_trace(admin, ids):
    admin.post("/visits", {"post_id": ids["rent-0"]}, reader="u/1")
    admin.delete("/readers/u/1")
    assert (
        admin.get("/profile", reader="u/1")["visit_count"] == admin.get("/audience")["readers"] == 0
    )


@pytest.mark.parametrize("strategy", ["distance", "bridge"])
def test_scores_filter_by_outlet_source_and_id(admin, ids, strategy):
    admin.post("/visits", {"post_id": ids["rent-0"]}, reader="u/1")
    assert ranked(admin, strategy=strategy, outlet="guest.example", source="api") == ["rent-20"]
    left = ranked(
        admin,
        strategy=strategy,
        challenge=0,
        exclude=[f"{ids['rent-1']},{ids['rent-2']}", ids["rent-3"]],
    )
    assert "rent-4" in left
    assert not {"rent-1", "rent-2", "rent-3"} & set(left)


def test_a_wider_list_scores_wider(admin, ids):
    narrow = admin.post("/lists/score", {"external_ids": ["rent-0", "rent-1"]})
    wide = admin.post("/lists/score", {"post_ids": [ids["rent-20"], ids["space-1"]]})
    assert narrow["diversity"] < 0.6 < wide["diversity"]
    assert narrow["topic_coverage"] < wide["topic_coverage"]
    assert [(one["sides"]["evenness"], one["outlets"]["herfindahl"]) for one in (narrow, wide)] == [
        (0, 1),
        (1, 0.5),
    ]


def test_a_lens_can_be_fitted_shown_chosen_and_deleted(admin, api, ids):
    assert len(admin.post("/lenses", {"name": "two", "axes": 2})["axes"]) == 2
    assert len(api.get("/lenses/two")["axes"][0]["high_posts"]) == 3
    api.patch("/preferences", {"lens": "two"})
    assert (api.get("/scores")["lens"], len(api.get("/posts/1")["position"])) == ("two", 2)
    admin.delete("/lenses/two")
    assert [lens["name"] for lens in api.get("/lenses")["items"]] == ["default"]


def test_ids_may_be_numbers_and_one_bad_visit_costs_only_itself(admin):
    admin.post("/posts", {"items": [post("rent", 1, id=17)]})
    visits = [
        {"reader": 42, "external_id": 17, "visited_at": when} for when in ("soon", "2026-01-01")
    ]
    reply = admin.post("/visits/batch", {"items": visits})
    assert (reply["recorded"], reply["problems"][0][:18]) == (1, "item 0: visited_at")
