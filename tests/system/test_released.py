"""What a release stored must open whole in every later one. Never regenerate these files."""

import gzip
import hashlib
from pathlib import Path

import pytest
from flask.sessions import SecureCookieSessionInterface

from tests.helpers import ADMIN_TOKEN, Api, Browser, post


@pytest.mark.parametrize("how", ["in place", "restored"])
def test_a_database_from_0_1_0_opens_whole(environment, make_app, run, tmp_path, how):
    file = tmp_path / "old.db"
    file.write_bytes(gzip.decompress((Path(__file__).parent / "released/0.1.0.db.gz").read_bytes()))
    if how == "restored":
        run("restore", file)
    else:
        environment(DATABASE_URL=f"sqlite:///{file}")
    app = make_app()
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
