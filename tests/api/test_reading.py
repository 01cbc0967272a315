import pytest

from tests.helpers import Api, add, post

pytestmark = pytest.mark.usefixtures("sample")


def test_a_visit_moves_the_centroid_and_leaves_the_scores(api):
    api.post("/visits", {"post_id": 1})
    profile, scores = api.get("/profile"), api.get("/scores", limit=1000)
    assert (profile["visit_count"], profile["centroid"]) == (
        1,
        pytest.approx(api.get("/posts/1")["position"]),
    )
    assert (scores["lens"], scores["items"][0]["score"]) == ("default", 1)
    assert 1 not in {item["id"] for item in scores["items"]}
    assert {"id", "external_id", "title", "url", "outlet", "reason", "distance"} <= scores["items"][
        0
    ].keys()


def test_opening_a_post_is_not_a_visit(api):
    api.get("/posts/1")
    assert api.get("/profile")["visit_count"] == 0


def test_a_session_survives_a_restart(api, make_app):
    api.post("/visits", {"post_id": 1})
    assert Api(make_app(), api.token).get("/profile") == api.get("/profile")


@pytest.mark.parametrize("query", [{}, {"q": "people"}, {"unread": True}])
def test_pages_cover_every_post_once(api, query):
    seen, cursor = [], 0
    while cursor is not None:
        page = api.get("/posts", limit=7, cursor=cursor, **query)
        seen, cursor = seen + [item["id"] for item in page["items"]], page["next_cursor"]
    assert len(seen) == len(set(seen)) == page["total"] > 7


def test_undo_start_over_export_and_delete(api):
    first, _ = (api.post("/visits", {"post_id": key}) for key in (1, 2))
    api.delete(f"/visits/{first['id']}")
    api.put("/saved/3")
    exported = api.get("/profile/export")
    assert [[one["post_id"] for one in exported[name]] for name in ("visits", "saved")] == [
        [2],
        [3],
    ]
    api.delete("/visits")
    assert (api.get("/profile")["centroid"], len(api.get("/saved")["items"])) == (None, 1)
    api.delete("/profile")
    api.get("/profile", status=401)


def test_one_session_can_never_read_or_change_anothers_data(api):
    visit = api.post("/visits", {"post_id": 1})
    api.put("/saved/2")
    api.patch("/preferences", {"x_axis": "carbon:1", "muted_words": ["rent"]})
    other, stranger = api.with_new_session(), Api(api.target)
    for path in (
        "/visits",
        "/saved",
        "/preferences",
        "/profile",
        "/profile/export",
        "/map",
        "/scores",
    ):
        assert other.get(path) == stranger.get(path) != api.get(path)
    other.delete(f"/visits/{visit['id']}", status=404)
    other.get("/profile", reader="anyone", status=403)
    assert api.get("/profile")["visit_count"] == 1


def test_the_map_has_the_trail_centroid_and_scores(api):
    for key in (1, 40):
        api.post("/visits", {"post_id": key})
    drawn = api.get("/map", x=3, y=1)
    centre = api.get("/profile")["centroid"]
    assert drawn["centroid"] == pytest.approx([centre[2], centre[0]])
    assert (len(drawn["trail"]["x"]), sum(drawn["dots"]["visited"])) == (2, 2)
    assert max(filter(None, drawn["dots"]["score"])) == 1


def test_a_large_library_is_drawn_as_density_and_about_two_thousand_dots(sample, admin):
    admin.post(
        "/posts", {"items": [post("rent", n, section=f"s{n % 2}", likes=n) for n in range(2500)]}
    )
    drawn = admin.get("/map", colour="column:section")
    assert (drawn["total"], len(drawn["dots"]["id"]), bool(drawn["density"])) == (2500, 2000, True)
    assert sorted(drawn["colourings"][0]["groups"]) == ["other", "s0", "s1"]
    assert admin.get("/map", colour="column:likes")["colourings"][0]["kind"] == "scale"


def test_nsfw_is_hidden_from_lists_and_the_map_by_default(sample, admin, api):
    admin.post("/posts", {"items": [post("rent", n, nsfw=n == 0) for n in range(5)]})
    hidden = api.get("/posts", external_id="rent-0")["items"][0]["id"]
    assert api.get("/posts")["total"] == len(api.get("/map", include=hidden)["dots"]["id"]) == 4
    api.patch("/preferences", {"show_nsfw": True})
    assert api.get("/posts")["total"] == 5


def test_an_untitled_post_shows_its_opening_words(sample, api):
    key = add(
        sample,
        [
            {
                "id": "x",
                "text": "one two three four five six seven eight nine ten eleven twelve more",
            }
        ],
    )["x"]
    assert api.get(f"/posts/{key}")["title"].endswith("eleven twelve…")


@pytest.mark.parametrize(
    ("method", "path", "body", "query", "status", "cause"),
    [
        ("POST", "/visits", {"post_id": 999}, {}, 404, "no post 999"),
        ("POST", "/visits", {"post_id": 1.5}, {}, 422, "post_id"),
        (
            "POST",
            "/visits",
            {"post_id": 1, "visited_at": "2999-01-01"},
            {},
            422,
            "between 1970 and now",
        ),
        ("GET", "/scores", None, {"strategy": "best"}, 422, "strategy"),
        ("GET", "/scores", None, {"limit": 0}, 422, "limit"),
        ("GET", "/scores", None, {"source": "nowhere"}, 404, "no source"),
        ("GET", "/posts", None, {"q": "a\0b"}, 422, "NUL"),
        ("GET", "/posts/99999999999999999999", None, {}, 404, "not found"),
        ("PATCH", "/preferences", {"x_axis": "unicorn:1"}, {}, 422, "unicorn"),
        ("PATCH", "/preferences", {"x_axis": "99"}, {}, 422, "no axis 99"),
        ("PATCH", "/preferences", {"lens": "nope"}, {}, 404, "no lens"),
        ("PUT", "/scores", None, {}, 405, "not allowed"),
    ],
)
def test_errors_are_json_that_names_the_cause(api, method, path, body, query, status, cause):
    assert cause in api.call(method, path, body, status=status, **query)["message"]
