"""A key or password in a feed's address reaches no reader and no log."""

import logging
import re
import runpy
from xml.sax.saxutils import escape, quoteattr

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from echochamber.services.ingest import pulling, subscription_lists, subscriptions
from echochamber.services.ingest.intake import Intake
from echochamber.services.jobs.worker import Worker
from echochamber.services.lenses import fitting
from echochamber.services.library import Library
from echochamber.sources.addresses import canonical_url
from echochamber.sources.records import PostRecord
from echochamber.sources.remote.feed_identity import _digest
from echochamber.store import sources
from tests.fakes import FakeSite, Reply, rss
from tests.helpers import ROOT, Api, add, posts

KEY = "k7Qx29fLw0Zp"
PATHS = [f"/feed?token={KEY}", f"/feed?u={KEY}", f"/members/{KEY}/feed", f"/feeds/{KEY}.xml"]
BODY = '<p>Rent<a href="#fn1">1</a> <a href="">here</a> <a href="?p=2">on</a><img src="a.png"></p>'


def everything_public(app, browser):
    """Every GET route, for every post, and whatever the pages link to."""
    browser.open("/")
    browser.submit("/visits", post_id=1)
    browser.submit("/feed")
    waiting = {"/api/v1/map?colour=source", "/api/v1/posts?limit=99", "/search?q=rent"}
    for rule in app.url_map.iter_rules():
        if "GET" in rule.methods and "path:" not in rule.rule:
            waiting |= {re.sub("<.*?>", name, rule.rule) for name in ("1", "2", "3", "default")}
    seen = {}
    while waiting:
        reply = browser.client.get(address := waiting.pop())
        seen[address] = reply.get_data().decode(errors="replace")
        assert reply.status_code < 500, address
        links = re.findall(
            r'(?:href|value)="(?:http://localhost)?(/(?!static|assets)[^"#?]*)', seen[address]
        )
        waiting |= set(links) - seen.keys()
    assert any("<feed" in page for page in seen.values())
    return "\n".join(seen.values())


def fill(library):
    add(library, posts(2))
    fitting.ensure_a_lens(library)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("echoes", [False, True])
def test_no_visitor_sees_a_feeds_key(library, app, browser, caplog, path, echoes):
    caplog.set_level(logging.DEBUG)
    with FakeSite() as site:
        address = site.url + path
        own = quoteattr(address)
        content = f'<content type="html">{escape(BODY)}</content>'
        document = f"""<feed xmlns="http://www.w3.org/2005/Atom" {f"xml:base={own}" * echoes}>
            {f"<title>For {KEY}</title><link href={own}/><link rel='self' href={own}/>" * echoes}
            <entry><id>{address}#1</id><title>One</title>{content}</entry>
            <entry><title>Two</title><link href="two"/>{content}</entry>
            <entry><title>Three</title><link href="#3"/><summary>Yours: {address}</summary>
                <link rel="enclosure" type="audio/mpeg" href="/3.mp3?t={KEY}"/></entry></feed>"""
        headers = {"Content-Location": path, "Ill formed": ""}
        site.routes[path.partition("?")[0]] = Reply(document, headers=headers)
        failing = quoteattr(address.replace("/", "/no/", 3).replace("/no//no/", "//"))
        outlines = "".join(f"<outline text={one} xmlUrl={one}/>" for one in (own, failing))
        subscription_lists.import_opml(library, f"<opml>{outlines}</opml>".encode())
        Worker(library).run_until_idle()
    fill(library)
    public = everything_public(app, browser)
    assert f"{site.url}/3.mp3" in public and "/two" in public and "failed" in caplog.text
    assert KEY.lower() not in (public + caplog.text).lower()


def test_a_password_is_sent_and_exported_but_never_shown(library, app, browser, run, caplog):
    with FakeSite({"/feed": rss({"title": "Rent", "link": "a", "description": BODY})}) as site:
        address = f"http://me:{KEY}@127.0.0.1:{site.port}/feed"
        shown = [
            run(*words).output
            for words in (("sources", "add", address), ["pull"], ("sources", "list"))
        ]
    fill(library)
    assert site.requests[0].headers["Authorization"] == "Basic bWU6azdReDI5Zkx3MFpw"
    assert KEY not in "".join([*shown, everything_public(app, browser), caplog.text])
    assert address in run("sources", "export").output
    run("sources", "remove", address, "--posts")
    with library.database.read() as connection:
        assert sources.password(connection, 1) is None


def test_only_the_admin_can_confirm_an_address_by_filtering(library, app, admin):
    address = f"https://paper.example/feed?token={KEY}"
    subscriptions.subscribe(library, address, title="Paper")
    fill(library)
    Api(app).get("/posts", source=address, status=404)
    assert admin.get("/posts", source=address)["total"] == 0
    assert [Api(app).get("/posts", source=name)["total"] for name in ("Paper", "api")] == [0, 8]


def upgrade(library: Library):
    [path] = (ROOT / "migrations/versions").glob("0003_*.py")
    with (
        library.database.write() as connection,
        Operations.context(MigrationContext.configure(connection)),
    ):
        runpy.run_path(str(path))["upgrade"]()


def store_as_0_1_0_did(library, address, records):
    source = subscriptions.subscribe(library, address, title=address)
    Intake(library, source.spec, pulled=source).add(records)
    seen = [
        [
            "",
            canonical_url(one.url or ""),
            "",
            _digest(one.title),
            _digest(one.text),
            one.external_id,
            False,
        ]
        for one in records
    ]
    progress = {"url": address, "seen": seen, "conditions": {}, "full_text": False}
    with library.database.write() as connection:
        sources.update(connection, source.id, progress=progress)


@pytest.mark.parametrize("path", PATHS)
def test_an_upgrade_hides_stored_keys_and_duplicates_nothing(library, app, browser, admin, path):
    items = [
        {"title": "One", "link": "#a1", "description": BODY},
        {
            "link": "https://a.example/2",
            "description": "If a<b\nthen",
            "pubDate": "2025/3/18 13:00",
        },
        {"title": "Three", "description": "x<y"},
    ]
    with FakeSite({path.partition("?")[0]: rss(*items)}) as site:
        address = site.url + path
        link, markup = f"{address}#a1", f'<a href="{address}#fn1">1</a>'
        records = [
            PostRecord("One", "Rent1 here on", canonical_url(link), link, html=markup),
            PostRecord("", "If a", "a.example/2", "https://a.example/2"),
            PostRecord("Three", "x", "0123456789abcdef"),
        ]
        store_as_0_1_0_did(library, address, records)
        fill(library)
        assert KEY in everything_public(app, browser)
        upgrade(library)
        assert KEY not in everything_public(app, browser)
        assert admin.get("/posts/1")["metadata"] == {"withheld_link": link}
        tally = pulling.pull(library, address)
    assert (tally.new, tally.updated) == (0, 3)
