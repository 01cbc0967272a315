"""Marking items, and changing feeds and folders."""

import time

import pytest

from echochamber.services.ingest import pulling, subscriptions
from tests.greader.feed_app import ALL, READ, STARRED, STATE, FeedApp
from tests.helpers import Api, add, post
from tests.linking import app_password, log_in

HOME = "user/-/label/Home & garden"
JANUARY_2 = 1_577_923_200


def visited(api):
    return [visit["post_id"] for visit in api.get("/visits")["items"]]


def sources(admin):
    return {one["id"]: (one["title"], one["folder"]) for one in admin.get("/sources")["items"]}


def test_a_few_posts_are_visits_and_saying_it_again_adds_none(followed, api, phone):
    for _ in range(2):
        assert phone.post("edit-tag", i=[3, 1, 2, 4, 5], a=READ) == "OK"
    assert (visited(api), phone.counts()[ALL]) == ([5, 4, 2, 1, 3], 7)


def test_a_bulk_marking_only_clears(followed, api, phone):
    phone.post("edit-tag", i=list(range(1, 7)), a=READ)
    assert phone.unread() == set(range(7, 13))
    phone.post("mark-all-as-read", s=ALL)
    assert (visited(api), api.get("/unread")["total"]) == ([], 0)


@pytest.mark.parametrize("edit", [{"r": READ}, {"a": f"{STATE}kept-unread"}])
def test_visited_and_cleared_posts_come_back(followed, api, phone, edit):
    api.post("/visits", {"post_id": 1})
    phone.post("mark-all-as-read", s=ALL)
    phone.post("edit-tag", i=[1, 2], **edit)
    assert (
        phone.unread() == {one["id"] for one in api.get("/posts", unread="true")["items"]} == {1, 2}
    )


def test_a_star_is_a_save(followed, api, phone):
    api.put("/saved/1")
    phone.post("edit-tag", i=[2, 3, 999], a=STARRED)
    phone.post("edit-tag", i=3, r=STARRED)
    assert set(phone.ids(STARRED)) == {one["id"] for one in api.get("/saved")["items"]} == {1, 2}
    assert (visited(api), phone.counts()[ALL]) == ([], 12)
    assert FeedApp(api.with_new_session()).ids(STARRED) == []


def test_a_contradiction_changes_nothing(followed, phone):
    phone.post("edit-tag", 422, i=1, a=[READ, STARRED], r=STARRED)
    assert phone.ids(READ) == []


@pytest.mark.parametrize(("stream", "left"), [("feed/1", 8), (HOME, 4), (STARRED, 12), (ALL, 0)])
def test_mark_all_keeps_to_its_stream(followed, phone, stream, left):
    phone.post("mark-all-as-read", s=stream)
    assert phone.counts()[ALL] == left


@pytest.mark.parametrize("unit", [1, 10**3, 10**6, 10**9])
def test_mark_all_takes_a_time_in_any_unit(followed, phone, unit):
    phone.post("mark-all-as-read", s=ALL, ts=JANUARY_2 * unit)
    assert {item["published"] > JANUARY_2 for item in phone.items(*phone.unread())} == {True}
    assert phone.counts()[ALL] == 6


@pytest.mark.parametrize("by", ["the last sync", "the newest item"])
def test_mark_all_leaves_a_post_that_arrived_after_the_app_last_looked(followed, phone, by):
    newest = phone.items(*phone.ids())[0]["timestampUsec"]
    moment = newest if by == "the newest item" else int(time.time() * 10**6)
    time.sleep(0.01)
    [late] = add(followed, [post("cycling", 0, published_at="2019-01-01")]).values()
    phone.post("mark-all-as-read", s=ALL, ts=moment)
    assert phone.unread() == {late}


def test_the_admin_follows_renames_and_files_feeds(followed, site, admin, admins_phone):
    added = admins_phone.post("subscription/quickadd", quickadd=f"{site.url}/cycling")
    assert (added["numResults"], added["streamId"]) == (1, "feed/4")
    assert [job["kind"] for job in admin.get("/jobs")["items"]] == ["pull"]
    edit = "subscription/edit"
    admins_phone.post(edit, ac="edit", s="feed/4", t="Bikes", a="user/1/label/Sport/Road")
    admins_phone.post(edit, ac="edit", s=f"feed/{site.url}/baking", r=HOME)
    admins_phone.post(edit, ac="edit", s="feed/2", r="user/-/label/Another")
    admins_phone.post("rename-tag", s=HOME, dest="user/-/label/Flats")
    assert sources(admin) == {
        1: ("Baking", None),
        2: ("Rent", "Flats"),
        3: ("Space", None),
        4: ("Bikes", "Sport/Road"),
    }
    admins_phone.post("disable-tag", s=["user/-/label/Flats", "user/-/label/Gone"])
    tags = admins_phone.get("tag/list")["tags"]
    assert [tag["id"] for tag in tags] == [STARRED, "user/-/label/Sport/Road"]
    assert f"{site.url}/cycling" in admins_phone.get("subscription/export")


def test_a_bad_address_is_no_result(admins_phone):
    refused = admins_phone.post("subscription/quickadd", quickadd="hn:nonsense")
    assert (refused["numResults"], admins_phone.feeds()) == (0, {})
    admins_phone.post("subscription/edit", 404, ac="edit", s="feed/9", t="Nothing")


def test_an_unfollowed_feed_leaves_the_app_unless_it_holds_a_star(followed, phone, admins_phone):
    admins_phone.post("edit-tag", i=admins_phone.ids("feed/2")[0], a=STARRED)
    admins_phone.post("subscription/edit", ac="unsubscribe", s=["feed/1", "feed/2"])
    titles = [feed["title"] for feed in admins_phone.feeds().values()]
    assert (titles, admins_phone.counts()[ALL]) == (["Rent (not followed)", "Space"], 4)
    for one in (phone, admins_phone):
        origins = {item["origin"]["streamId"] for item in one.items(*range(1, 13))}
        assert origins == set(one.feeds())
    assert phone.counts()[ALL] == 12


def test_a_post_from_two_feeds_stays_with_the_one_that_is_followed(followed, site, admins_phone):
    site.pages["/mirror"] = site.pages["/space"]
    pulling.refresh(followed, subscriptions.subscribe(followed, f"{site.url}/mirror"))
    admins_phone.post("subscription/edit", ac="unsubscribe", s="feed/3")
    assert admins_phone.counts() == {ALL: 12, HOME: 8, "feed/1": 4, "feed/2": 4, "feed/4": 4}
    assert admins_phone.items(12)[0]["origin"]["streamId"] == "feed/4"


@pytest.mark.parametrize(
    "path", ["subscription/quickadd", "subscription/edit", "rename-tag", "disable-tag"]
)
def test_only_the_admin_changes_feeds(followed, site, admin, phone, path):
    before, form = sources(admin), {"ac": "edit", "t": "Mine", "dest": "user/-/label/Mine"}
    form |= {"s": HOME if "tag" in path else "feed/1", "quickadd": f"{site.url}/cycling"}
    assert "Only the admin" in phone.post(path, 403, **form)
    assert sources(admin) == before


def test_a_new_admin_token_ends_an_apps_right_to_edit(followed, admins_phone, make_app):
    admins_phone.get("subscription/export")
    admins_phone.client = make_app(ADMIN_TOKEN="another").test_client()
    admins_phone.get("subscription/export", 403)
    assert admins_phone.counts()[ALL] == 12


def test_a_private_feeds_address_is_shown_only_to_the_admin(library, site, phone, admins_phone):
    key = "k7Hq92LmZx4Tb8Vw"
    site.pages[f"/{key}/feed"] = site.pages["/rent"]
    address = f"{site.url}/{key}/feed"
    with_login = address.replace("://", "://me:hunter2@")
    pulling.refresh(library, subscriptions.subscribe(library, with_login, title=address))
    subscriptions.subscribe(library, f"{site.url}/space")
    paths = ("subscription/list", "tag/list", "unread-count", "stream/contents")
    seen = str([phone.get(path) for path in paths])
    assert "rent.example" in seen
    assert [secret for secret in (key, "hunter2", "me@") if secret in seen] == []
    assert len({feed["url"] for feed in phone.feeds().values()}) == 2
    phone.get("subscription/export", 403)
    assert admins_phone.feeds()["feed/1"]["url"] == address


def test_a_reader_cannot_confirm_a_guess_at_an_address(followed, site, phone, admins_phone):
    stream = f"feed/{site.url}/rent"
    assert (len(admins_phone.ids(stream)), phone.ids(stream)) == (4, [])


def test_an_admins_cookie_counts_for_nothing(followed, app, browser):
    log_in(app, *app_password(browser.sign_in()))
    reply = browser.client.post("/reader/api/0/mark-all-as-read", data={"s": ALL})
    assert (reply.status_code, reply.headers["X-Reader-Google-Bad-Token"]) == (401, "true")
    assert Api(app).get("/unread")["total"] == 12
