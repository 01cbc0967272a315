"""With PRIVATE, nothing is shown to a device that is not linked."""

import re

import pytest

from tests.helpers import ADMIN_TOKEN, Api, Browser, text_of
from tests.linking import app_password, linked_to, log_in, press_on, read, unlink

OPEN = re.compile(
    r"/(sign-in.*|carry-on/.*|accounts/ClientLogin|static/.*|manifest\.webmanifest|health)"
)


@pytest.fixture
def app(sample, make_app):
    return make_app(PRIVATE="true")


@pytest.fixture
def owner(app):
    return press_on(Browser(app), "/sign-in", token=ADMIN_TOKEN)


def closed_routes(app, token):
    """Every method of every route, with values that would be found."""

    def value(match):
        choices = re.match(r"any\(\W*(\w+)", match[1])
        return choices[1] if choices else token if match[1] == "token" else "1"

    return [
        (method, re.sub(r"<(.*?)>", value, rule.rule))
        for rule in app.url_map.iter_rules()
        if not OPEN.fullmatch(rule.rule)
        for method in rule.methods
    ]


@pytest.mark.parametrize("who", ["nobody", "unlinked browser", "deleted token", "unlinked app"])
def test_every_route_refuses_a_stranger(app, owner, who):
    csrf = owner.open("/settings").xpath("//input[@name='csrf_token']/@value")[0]
    feed = owner.client.post("/api/v1/feed", headers={"X-CSRFToken": csrf}).json["url"]
    stranger, headers, admin = Browser(app), {}, Api(app, ADMIN_TOKEN)
    if who == "unlinked browser":
        unlink(owner, press_on(stranger, "/sign-in", token=ADMIN_TOKEN))
    elif who == "deleted token":
        headers["Authorization"] = f"Bearer {(token := admin.post('/sessions')['token'])}"
        Api(app, token).delete("/profile")
    elif who == "unlinked app":
        made = admin.post("/apps")
        auth = log_in(app, made["username"], made["password"]).text.split("Auth=")[1].strip()
        headers["Authorization"] = f"GoogleLogin auth={auth}"
        admin.delete(f"/devices/{made['id']}")
    headers["X-CSRFToken"] = stranger.open("/sign-in").xpath("//*[@name='csrf_token']/@value")[0]
    routes = closed_routes(app, re.search(r"/feeds/(.*)\.atom", feed)[1])
    assert {("GET", "/api/v1/map"), ("POST", "/api/v1/sessions"), ("GET", "/posts/1")} < set(routes)
    said = set()
    for method, path in [*routes, ("GET", "/no-such-page")]:
        reply = stranger.client.open(path, method=method, headers=headers)
        assert reply.status_code == 401, (method, path)
        said.add(" ".join(re.sub(r"<[^>]*>", " ", reply.text).split()))
    # One page, one JSON error, one line for apps, and nothing for HEAD.
    assert len(said) == 4
    assert all("This library is private" in text for text in said if text)


def test_the_open_pages_say_the_same_whatever_the_library_holds(app, owner, make_app, tmp_path):
    owner.submit("/visits", post_id=1)
    empty = make_app(DATA_DIR=tmp_path / "empty", DATABASE_URL="")
    for address, status in (("/sign-in", 200), ("/carry-on/x", 404), ("/sign-in/x", 401)):
        full, bare = (text_of(Browser(one).open(address, status)) for one in (app, empty))
        assert full == bare
    assert app.test_client().get("/static/icon.svg").status_code == 200


def test_linked_devices_see_everything(app, owner):
    owner.submit("/visits", post_id=1)
    phone = linked_to(owner)
    assert read(phone) == [1]
    assert log_in(app, *app_password(phone)).status_code == 200
    assert Api(app, Api(app, ADMIN_TOKEN).post("/sessions")["token"]).get("/posts")["items"]
    assert "Make a feed address" not in text_of(owner.open("/settings"))


def test_the_admin_can_unlink_those_who_came_before_it_was_private(make_app, app, owner):
    guest = Api(app, Api(make_app(PRIVATE="false")).with_new_session().token)
    phone = linked_to(owner)
    assert "on 1 device" in text_of(owner.open("/settings"))
    assert "Other readers" not in text_of(phone.open("/settings"))
    phone.submit("/devices/unlink-others", 403)
    guest.get("/posts")
    owner.submit("/devices/unlink-others")
    guest.get("/posts", status=401)
    phone.open("/today")
