"""What a release stored must open whole in every later one. Never regenerate these files."""

import gzip
import hashlib
from pathlib import Path

import pytest
from flask.sessions import SecureCookieSessionInterface

from tests.helpers import ADMIN_TOKEN, Api, Browser, post


@pytest.fixture(params=["in place", "restored"])
def open_release(request, environment, make_app, run, tmp_path):
    def open_it(version):
        file, stored = tmp_path / "old.db", Path(__file__).parent / f"released/{version}.db.gz"
        file.write_bytes(gzip.decompress(stored.read_bytes()))
        if request.param == "restored":
            run("restore", file)
        else:
            environment(DATABASE_URL=f"sqlite:///{file}")
        return make_app()

    return open_it


def test_a_database_from_0_1_0_opens_whole(open_release):
    app = open_release("0.1.0")
    reader, admin = Api(app, "a-readers-token"), Api(app, ADMIN_TOKEN)

    [found] = reader.get("/posts", q="quokka")["items"]
    opened = reader.get(f"/posts/{found['id']}")
    assert opened["position"] == pytest.approx([0.7936, -0.5247, -0.3082], abs=1e-3)
    assert opened["comments"][1]["parent_id"] == "1"
    assert admin.get(f"/posts/{found['id']}")["metadata"] == {"section": "city"}

    assert admin.get("/columns")["items"] == [{"name": "section", "shown": False}]
    assert (
        reader.get("/posts", outlet="Left")["total"]
        == reader.get("/posts", outlet="left.example")["total"]
        > 0
    )

    exported = reader.get("/profile/export")
    assert [visit["outlet"] for visit in exported["visits"]] == [
        "left.example",
        "left.example",
        "elsewhere.example",
    ]
    assert (len(exported["saved"]), exported["preferences"]["muted_words"]) == (1, ["royal"])
    assert reader.get("/scores", strategy="bridge")["items"][0]["outlet"] == "right.example"

    browser, signer = Browser(app), SecureCookieSessionInterface().get_signing_serializer(app)
    cookie = {"reader": hashlib.sha256(b"a-readers-token").hexdigest()}
    browser.client.set_cookie("echochamber", signer.dumps(cookie))
    assert browser.client.get("/my-data.json").json["visits"] == exported["visits"]
    assert [one["kind"] for one in reader.get("/devices")["items"]] == ["earlier", "browser"]

    assert admin.get("/profile", reader="u1")["visit_count"] == 1
    assert [source["spec"] for source in admin.get("/sources")["items"]] == [
        "api",
        "https://blog.example/feed",
    ]
    assert admin.post("/posts", {"items": [post("rent", 0), post("rent", 9)]})["new"] == 1


def test_a_database_from_0_2_0_opens_whole(open_release):
    app = open_release("0.2.0")
    reader, admin = Api(app, "YZX3UNKiEDoMc9MNaAYcY0x-ogF5hxTQ5Tilfe2G04c"), Api(app, ADMIN_TOKEN)

    assert reader.get("/posts/15")["position"] == pytest.approx([1, 0.012, 0.012, 0], abs=2e-3)
    assert [visit["post_id"] for visit in reader.get("/visits")["items"]] == [15]
    assert [one["id"] for one in reader.get("/saved")["items"]] == [17]
    unread = reader.get("/unread")
    assert (unread["total"], unread["folders"]) == (9, [{"name": "Blogs", "unread": 0}])
    login = {"Email": "reader1", "Passwd": "efufb-ncpjn-hpbhf-mjsgf"}
    assert "Auth=" in app.test_client().post("/accounts/ClientLogin", data=login).text

    assert reader.get("/topics")["items"][0] == {
        "id": 1,
        "name": "Renamed",
        "size": 4,
        "share": 0.2,
    }
    assert [one["id"] for one in reader.get("/other-views", post_id=15)["items"]] == [19, 16]
    assert {one["name"]: one["side"] for one in admin.get("/outlets")["items"]}[
        "center.example"
    ] == 0.5
    assert [one["id"] for one in admin.get("/scheduled")["items"]] == [21]
    assert admin.post("/posts", {"items": [post("rent", 9)]})["items"][0]["id"] == 22
