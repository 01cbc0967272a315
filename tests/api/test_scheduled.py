"""An article that is sent with a future date is the admin's until then."""

import time

import pytest

from echochamber.services.ingest import publishing
from echochamber.store import scheduled
from tests.helpers import Api, post, posts

SECRET = "zeppelin"
EVERYWHERE = (
    "/posts?limit=999",
    "/posts?unread=true",
    f"/posts?q={SECRET}",
    "/map",
    "/map/words",
    "/outlets",
    "/topics",
    "/stories",
    "/scores?limit=99",
)


def scoop(days=1, **fields):
    when = round(time.time() + days * 86_400)
    return (
        post("rent", 99, title=f"{SECRET} scoop", outlet=f"{SECRET}.example", published_at=when)
        | fields
    )


def send(admin, *records):
    return [one["id"] for one in admin.post("/posts", {"items": list(records)})["items"]]


def is_shown(app):
    client = app.test_client()
    return any(SECRET in client.get(f"/api/v1{path}").text for path in EVERYWHERE)


@pytest.fixture
def two_days_pass(monkeypatch):
    class Later:
        def time(self):
            return time.time() + 2 * 86_400

    return lambda: [monkeypatch.setattr(one, "time", Later()) for one in (publishing, scheduled)]


def test_it_appears_on_its_date_with_the_id_that_it_was_given(app, admin, api, two_days_pass):
    key, *_ = send(admin, scoop(), *posts(3))
    later = send(admin, post("space", 50))
    assert not is_shown(app)
    for caller, query in ((api, {}), (admin, {"reader": "u1"})):
        caller.get(f"/posts/{key}", status=404, **query)
        assert caller.get("/posts", external_id="rent-99", **query)["items"] == []
    api.get("/other-views", external_id="rent-99", status=404)
    api.get("/scheduled", status=403)
    assert admin.get(f"/posts/{key}") == admin.get("/posts", external_id="rent-99")["items"][0]
    assert [one["id"] for one in admin.get("/scheduled")["items"]] == [key]
    position = api.get(f"/posts/{later[0]}")["position"]

    two_days_pass()
    assert SECRET in api.get(f"/posts/{key}")["title"] and admin.get("/scheduled")["items"] == []
    assert [one["id"] for one in api.get("/posts", q=SECRET)["items"]] == [key]
    assert key in api.get("/map")["dots"]["id"] and api.get("/unread")["total"] == 14
    assert api.get(f"/posts/{later[0]}")["position"] == position


def test_sending_it_again_edits_it_or_publishes_it(app, admin, api):
    send(admin, *posts(3))
    [key] = send(admin, scoop())
    assert send(admin, scoop(3, text="Corrected.")) == [key] and not is_shown(app)
    assert admin.get(f"/posts/{key}")["text"] == "Corrected."
    assert send(admin, scoop(-1)) == [key] and api.get(f"/posts/{key}")["position"]


def test_a_published_article_that_is_put_off_goes_and_comes_back_whole(
    app, admin, api, two_days_pass
):
    key, *_ = send(admin, scoop(-1, url="https://news.example/scoop"), *posts(3))
    api.put(f"/saved/{key}")
    api.post("/visits", {"post_id": key})
    assert send(admin, scoop(1, url="https://news.example/scoop")) == [key]
    assert not is_shown(app)
    two_days_pass()
    assert [one["id"] for one in api.get("/saved")["items"]] == [key]
    assert api.get("/visits")["items"][0]["post_id"] == key and api.get(f"/posts/{key}")["position"]


def test_one_that_is_deleted_never_appears(app, admin, two_days_pass):
    key, *_ = send(admin, scoop(), *posts(3))
    admin.delete(f"/posts/{key}")
    two_days_pass()
    assert not is_shown(app)
    Api(app).get(f"/posts/{key}", status=404)
