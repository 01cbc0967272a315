"""Getting through the day: Unread, folders and sources, with no JavaScript."""

import pytest

from echochamber.services.ingest import subscription_lists, subscriptions
from echochamber.sources.files.opml import read_opml
from echochamber.store import sources
from tests.helpers import add, post, text_of
from tests.news import a_day

OPML = b"""<opml><body>
<outline text="News &amp; views"><outline text="A" xmlUrl="https://a.example/feed"/></outline>
<outline text="B" xmlUrl="https://b.example/feed"/>
</body></opml>"""


def rows(page):
    return list(map(int, page.xpath("//li[@data-post]/@data-post")))


def press(browser, page, path, status=200, **edits):
    """The button at `path`, with every field of its form, wherever on the page that stands."""
    [button] = page.xpath(path)
    name = button.get("form")
    form = page.get_element_by_id(name) if name else next(button.iterancestors("form"))
    fields = {}
    for field in (*form.iter("input"), *page.xpath(f"//input[@form='{name}']"), button):
        if field.get("name"):
            fields.setdefault(field.get("name"), []).append(field.get("value", ""))
    return browser.submit(button.get("formaction") or form.action, status, **fields | edits)


def open_post(page):
    return int(page.xpath("//article/@data-post")[0])


def test_a_story_is_one_row_and_is_cleared_as_one(library, browser):
    ids = a_day(library)
    page = browser.open("/unread")
    ferries = {ids[name] for name in ids if "ferry" in name}
    [lead] = ferries & set(rows(page))
    assert "3 more unread on this story" in text_of(page, f"//li[@data-post={lead}]")
    page = press(browser, page, f"//li[@data-post={lead}]//button[starts-with(., 'Mark story')]")
    assert not ferries & set(rows(page)) and text_of(page, "//h1") == "16 unread posts"
    assert lead in rows(press(browser, page, "//button[.='Undo']"))


def test_mark_all_leaves_what_arrived_after_the_page(library, browser):
    add(library, [post("rent", n) for n in range(40)])
    page = browser.open("/unread")
    late = add(library, [post("space", 0)])
    page = press(browser, page, "//button[.='Mark all as read']")
    assert rows(page) == list(late.values())
    assert "Marked 40 posts as read" in text_of(page, "//*[@id='messages']")


def test_page_after_page_reaches_zero(library, browser):
    add(library, [post("rent", n) for n in range(70)])
    page, seen = browser.open("/unread"), []
    while rows(page):
        seen += rows(page)
        page = press(browser, page, "//button[.='Mark this page as read']")
    assert sorted(seen) == list(range(1, 71)) and "You have read everything." in text_of(page)


def test_only_older_posts_are_cleared(library, browser):
    ids = a_day(library)
    page = press(browser, browser.open("/unread"), "//button[contains(., 'older than a day')]")
    assert text_of(page, "//h1") == "8 unread posts"
    assert set(rows(page)) < {ids[name] for name in ids if not name[-1].isdigit()}


@pytest.mark.parametrize("address", ["/unread", "/search?q=tenant", "/saved"])
def test_next_and_previous_walk_the_list_and_close_returns_to_it(library, browser, address):
    for key in add(library, [post("rent", n, title=f"tenant {n}") for n in range(4)]).values():
        browser.submit(f"/posts/{key}/saved")
    page = browser.open(address)
    listed = rows(page)
    page = press(browser, page, f"//button[@class='opener'][@value={listed[1]}]")
    for step, place in (("Next", 2), ("Next", 3), ("Previous", 2)):
        page = press(browser, page, f"//button[.='{step}']")
        assert open_post(page) == listed[place]
        assert bool(page.xpath("//button[.='Next'][@disabled]")) == (place == 3)
    [back] = page.xpath("//a[@class='close']/@href")
    assert back.endswith(f"#post-{listed[2]}")
    page = browser.open(back)
    assert rows(page) == listed and len(page.xpath("//li[contains(@class, 'is-read')]")) == 3


def test_a_list_on_another_site_is_not_linked(sample, browser):
    page = browser.open("/posts/1?list=//elsewhere.example&among=1-2")
    assert page.xpath("//a[@class='close']/@href") == ["/"]


def test_folders_come_in_are_edited_and_go_out(library, browser):
    def exported():
        links, _ = read_opml(browser.client.get("/sources/export.opml").data)
        return {link.title: link.folder for link in links}

    subscription_lists.import_opml(library, OPML)
    page = browser.sign_in().open("/sources")
    assert exported() == {"A": "News & views", "B": None}
    page = press(browser, page, "//*[@id='edit-2']//button", folder="News & views", title="Bee")
    page = press(browser, page, "//button[.='Rename']", name="<b>Papers")
    assert exported() == {"A": "<b>Papers", "Bee": "<b>Papers"}
    assert text_of(browser.open("/unread"), "//*[@id='folders']") == "All 0 <b>Papers 0"
    press(browser, page, "//button[.='Rename']", name=" ")
    assert exported() == {"A": None, "Bee": None}


def test_read_posts_can_be_listed_again(library, browser):
    ids = a_day(library)
    page = press(browser, browser.open("/unread"), "//button[.='Mark all as read']")
    page = browser.open(page.xpath("//a[.='Read too']/@href")[0])
    assert sorted(rows(page)) == sorted(ids.values())


def test_a_failing_source_stands_out_and_its_address_can_be_corrected(library, browser):
    subscriptions.subscribe(library, "https://me:secret@a.example/fed", folder="News")
    with library.database.write() as connection:
        sources.update(connection, 1, error="Not found.")
    assert "1 source is failing" in text_of(browser.sign_in().open("/unread"))
    page = press(
        browser,
        browser.open("/sources"),
        "//*[@id='failing']//form/button",
        address="https://me@b.example/feed",
    )
    [link], _ = read_opml(browser.client.get("/sources/export.opml").data)
    assert (link.url, link.folder) == ("https://me@b.example/feed", "News")
    assert not page.xpath("//*[@id='failing']")


def test_remove_can_be_undone(library, browser):
    subscription_lists.import_opml(library, OPML)
    before = subscriptions.listed(library)
    page = press(browser, browser.sign_in().open("/sources"), "(//button[.='Remove'])[1]")
    assert len(subscriptions.listed(library)) == 1
    press(browser, page, "//button[.='Undo']")
    assert subscriptions.listed(library) == before


@pytest.mark.parametrize(
    ("typed", "is_new"),
    [
        ("https://a.example/feed", False),
        ("http://www.a.example/feed/", False),
        ("https://b.example/found.xml", False),
        ("https://a.example/feed?key=2", True),
    ],
)
def test_a_feed_that_is_already_followed_is_noticed(library, browser, typed, is_new):
    subscription_lists.import_opml(library, OPML)
    with library.database.write() as connection:
        sources.update(connection, 2, progress={"url": "https://b.example/found.xml", "seen": []})
    page = browser.sign_in().submit("/sources", source=typed)
    assert ("You already follow" in text_of(page, "//*[@id='messages']")) != is_new
    assert len(subscriptions.listed(library)) == 2 + is_new


def test_a_site_whose_feed_is_already_followed_is_pointed_out(library, browser):
    subscription_lists.import_opml(library, OPML)
    with library.database.write() as connection:
        sources.update(connection, 2, progress={"url": "https://a.example/feed"})
    assert "the same feed as “A”" in text_of(browser.sign_in().open("/sources"))


def test_the_home_screen_opens_on_today(browser):
    [address] = browser.open("/").xpath("//link[@rel='manifest']/@href")
    manifest = browser.client.get(address).json
    assert (manifest["start_url"], manifest["display"]) == ("/today", "standalone")
    for icon in manifest["icons"]:
        with browser.client.get(icon["src"]) as picture:
            width = int.from_bytes(picture.data[16:20], "big")
        assert icon["sizes"] == f"{width}x{width}"
