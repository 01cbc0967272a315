"""The `google-reader` package against a real server, and the requests of four apps, replayed.

The requests are model-written from each app's source. The suite does not run the apps.
"""

import time
from urllib.parse import quote

import google_reader
import pytest

from tests.greader.feed_app import ALL, ITEM, READ, STARRED
from tests.helpers import ADMIN_TOKEN, Api, serving

API = "/reader/api/0"
FORM = "application/x-www-form-urlencoded"


class Wire:
    """Sends addresses and bodies exactly as they are given."""

    def __init__(self, admin, root=""):
        self.client, self.root, self.auth = admin.target.test_client(), root, None
        made = admin.post("/apps")
        self.login = f"Email={made['username']}&Passwd={made['password']}"

    def __call__(self, address, body=None, content_type=FORM):
        reply = self.client.open(
            self.root + address,
            method="GET" if body is None else "POST",
            data=body,
            content_type=content_type,
            headers={"Authorization": f"GoogleLogin auth={self.auth}"} if self.auth else {},
        )
        assert reply.status_code == 200, reply.text
        return reply.json if reply.is_json else reply.text

    def take_auth(self, lines):
        self.auth = dict(line.split("=") for line in lines.splitlines())["Auth"]

    def ids(self, query):
        return [one["id"] for one in self(f"{API}/stream/items/ids?{query}")["itemRefs"]]


def has_shape(value, shape):
    """As a typed decoder would require it."""
    if isinstance(shape, dict):
        return all(has_shape(value[name], inner) for name, inner in shape.items())
    if isinstance(shape, list):
        return isinstance(value, list) and all(has_shape(one, shape[0]) for one in value)
    return type(value) is shape


def test_the_google_reader_package(followed, site):
    with serving() as address:
        made, client = Api(address, ADMIN_TOKEN).post("/apps"), google_reader.Client(address)
        with pytest.raises(google_reader.AuthenticationError):
            client.login(made["username"], "wrong")
        auth = client.login(made["username"], made["password"])
        token = client.get_token(auth)
        assert client.get_user_info(auth).user_name == made["username"]
        assert [tag.label for tag in client.list_tags(auth)] == [None, "Home & garden"]

        def unread(**options):
            return client.get_stream_items_ids(auth, ALL, exclude_target=READ, **options)

        first = unread(limit=10)
        ids = [
            one.id for one in first.item_refs + unread(continuation=first.continuation).item_refs
        ]
        items = client.get_stream_items_contents(auth, token, ids).items
        assert [one.id for one in items] == [google_reader.get_long_item_id(int(i)) for i in ids]
        assert len({one.canonical[0].href for one in items}) == 12

        client.edit_tags(auth, token, [items[0].id], add_tags=[READ, STARRED])
        assert [one.id for one in client.get_stream_items_ids(auth, STARRED).item_refs] == ids[:1]
        client.mark_all_as_read(auth, token, ALL, int(time.time()))
        assert unread().item_refs == []

        added = client.quick_add_subscription(auth, token, f"{site.url}/cycling")
        label = google_reader.get_label_id("Sport")
        client.edit_subscription(auth, token, added.stream_id, "edit", None, label, "Bikes")
        client.rename_tag(auth, token, label, "Outdoors")
        client.delete_tag(auth, token, google_reader.get_label_id("Home & garden"))
        client.edit_subscription(auth, token, "feed/1", "unsubscribe")
        listed = client.list_subscriptions(auth)
        assert [(one.title, [tag.label for tag in one.categories]) for one in listed] == [
            ("Rent", []),
            ("Space", []),
            ("Bikes", ["Outdoors"]),
        ]


def test_netnewswire(followed, site, admin):
    send = Wire(admin)
    send.take_auth(send("/accounts/ClientLogin", send.login))
    edit = f"T={send(f'{API}/token')}"
    assert has_shape(send(f"{API}/tag/list?output=json"), {"tags": [{"id": str}]})
    since = int(time.time()) - 90 * 86_400
    ids = send.ids(f"n=1000&output=json&ot={since}&s={ALL}")
    assert ids == send.ids(f"n=1000&output=json&s={ALL}&xt={READ}")

    wanted = "&".join(f"i={ITEM}{int(one):x}" for one in ids)
    reply = send(f"{API}/stream/items/contents", f"{edit}&output=json&{wanted}")
    item = {"id": str, "summary": {"content": str}, "categories": [str], "crawlTimeMsec": str}
    item |= {"timestampUsec": str, "alternate": [{"href": str}], "origin": {"streamId": str}}
    assert has_shape(reply, {"id": str, "updated": int, "items": [item]})
    assert [str(int(one["id"].split("/")[-1], 16)) for one in reply["items"]] == ids
    send(f"{API}/edit-tag", f"{edit}&i={ITEM}{10:016x}&a={STARRED}")
    assert send.ids(f"n=1000&output=json&s={STARRED}") == ["10"]

    added = send(f"{API}/subscription/quickadd", f"{edit}&quickadd={quote(f'{site.url}/cycling')}")
    feed = f"{edit}&s={added['streamId']}&ac=edit"
    send(f"{API}/subscription/edit", f"{feed}&a=user/-/label/Old&t=V%C3%A9lo%20%26%20co")
    send(f"{API}/subscription/edit", f"{feed}&r=user/-/label/Old&a=user/-/label/C%2B%2B")
    *_, last = send(f"{API}/subscription/list?output=json")["subscriptions"]
    assert (last["title"], last["categories"][0]["label"]) == ("Vélo & co", "C++")


def test_readyou(followed, site, admin):
    send = Wire(admin)
    extras = "client=ReadYou&accountType=HOSTED_OR_GOOGLE&service=reader"
    send.auth = send("/accounts/ClientLogin", f"output=json&{send.login}&{extras}")["Auth"]
    edit = f"T={send(f'{API}/token')}"
    assert has_shape(send(f"{API}/user-info?output=json"), {"userName": str})
    send(f"{API}/edit-tag?output=json", f"i=11&i=12&a={READ}&{edit}")
    month = int(time.time()) - 30 * 86_400
    for stream in (f"s={READ}", f"s={ALL}&it={READ}"):
        assert set(send.ids(f"output=json&{stream}&ot={month}&n=1000")) == {"11", "12"}
    assert len(send.ids(f"output=json&s={ALL}&xt={READ}&n=1000")) == 10
    [item] = send(f"{API}/stream/items/contents?output=json", f"i=11&{edit}")["items"]
    assert (item["id"], READ in item["categories"]) == (f"{ITEM}{11:016x}", True)
    address = f"quickadd={site.url}/cycling"
    added = send(f"{API}/subscription/quickadd?output=json&{address}", f"{address}&{edit}")
    assert has_shape(added, {"numResults": int, "streamId": str, "streamName": str})
    # It empties a folder before it deletes it.
    for feed in (1, 2):
        send(f"{API}/subscription/edit?output=json", f"ac=unsubscribe&s=feed/{feed}&{edit}")
    send(f"{API}/disable-tag?output=json", f"s={quote('user/-/label/Home & garden')}&{edit}")
    listed = send(f"{API}/subscription/list?output=json")["subscriptions"]
    assert [one["id"] for one in listed] == ["feed/3", "feed/4"]


def test_capy_reader(followed, sample, admin):
    send = Wire(admin)
    send.take_auth(send(f"/accounts/ClientLogin?{send.login}", ""))
    feed = dict.fromkeys(("id", "title", "url", "htmlUrl", "iconUrl"), str)
    feed |= {"categories": [{"id": str, "label": str}]}
    assert has_shape(send(f"{API}/subscription/list?output=json"), {"subscriptions": [feed]})
    ids = send.ids(f"s={quote(ALL, safe='')}&n=10000&xt={quote(READ, safe='')}&output=json")
    wanted = "&".join(f"i={int(one):016x}" for one in ids)
    items = send(f"{API}/stream/items/contents?output=json", wanted)["items"]
    item = {
        "published": int,
        "title": str,
        "canonical": [{"href": str}],
        "summary": {"content": str},
    }
    item |= {"origin": dict.fromkeys(("streamId", "htmlUrl", "title"), str)}
    assert has_shape(items, [item])
    assert len(items) == len(ids) >= 12


@pytest.mark.parametrize("root", ["", "/api/greader.php"])
def test_rss_guard(followed, site, admin, root):
    send = Wire(admin, root)
    send.take_auth(send("/accounts/ClientLogin", send.login))
    assert send(f"{API}/tag/list?output=json")["tags"][1]["type"] == "folder"
    for stream, count in (("feed/1", 4), ("feed%2F1", 4), (quote("user/-/label/Home & garden"), 8)):
        address = f"{API}/stream/contents/{stream}?output=json&n=3&xt={READ}&ot=1500000000"
        pages = [send(address)]
        while "continuation" in pages[-1]:
            pages.append(send(f"{address}&c={pages[-1]['continuation']}"))
        assert len({item["id"] for page in pages for item in page["items"]}) == count
    wanted = "&".join(f"i={quote(f'{ITEM}{one:016x}', safe='')}" for one in range(1, 10_000))
    assert len(send(f"{API}/stream/items/contents?output=json&n=200000", wanted)["items"]) == 12
    send(f"{API}/edit-tag", f"a={READ}&i={ITEM}{1:016x}")
    assert len(send.ids(f"output=json&n=200000&s={quote(ALL, safe='')}&xt={READ}")) == 11
    new = f"ac=subscribe&s=feed/{site.url}/cycling&t=Bikes&a=user/-/label/Sport"
    send(f"{API}/subscription/edit?{new}", "T=", content_type=None)
    *_, last = send(f"{API}/subscription/list?output=json")["subscriptions"]
    assert (last["title"], last["categories"][0]["label"]) == ("Bikes", "Sport")
    assert len(send(f"{API}/stream/contents/feed/{site.url}/rent")["items"]) == 4


def test_an_app_written_for_miniflux_may_post_only_its_token(followed, admin):
    send = Wire(admin)
    typed = send.login.replace("=reader", "=Reader") + "+"
    token = send("/accounts/ClientLogin", f"{typed}&output=json")["Auth"]
    assert send(f"{API}/edit-tag", f"T={token}&i=1&a={STARRED}") == "OK"
    assert (
        STARRED in send(f"{API}/stream/items/contents?T={token}", "i=1")["items"][0]["categories"]
    )
    assert send.client.get(f"{API}/user-info?T={token}").status_code == 401
