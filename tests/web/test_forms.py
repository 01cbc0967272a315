"""Forms as a browser with no JavaScript sends them: old pages, refusals and Undo."""

from collections import defaultdict

import pytest

from echochamber.services.ingest import subscriptions
from echochamber.services.reader import devices
from echochamber.store.sessions import visits
from tests.helpers import add, post, posts, text_of


def send(browser, page, path, status=200, **edits):
    """The form at `path`, with all that it holds and these edits."""
    [form] = page.xpath(path)
    fields = defaultdict(list)
    for name, value in form.form_values():
        fields[name].append(value)
    return browser.submit(form.action, status, **fields | edits)


def save(browser, page, status=200, **edits):
    return send(browser, page, "//form[@id='offered']", status, **edits)


def undo(browser, page):
    return send(browser, page, "//*[@id='messages']/form")


def press(browser, page, label):
    [button] = page.xpath(f"//button[starts-with(., '{label}')]")
    return browser.submit(button.get("formaction"), next="/posts/1")


def chosen(browser, *names):
    preferences = browser.client.get("/api/v1/preferences").json
    return [preferences[name] for name in names]


def said(page):
    return text_of(page, "//*[@id='messages']")


@pytest.fixture
def outlets(library):
    add(library, [post("rent", n, outlet=f"Paper {n}, Daily") for n in range(3)])


def test_an_old_settings_page_changes_only_what_was_edited(outlets, browser):
    old = save(browser, browser.open("/settings"), muted_words="lease\r\nflat")
    elsewhere = {"muted_words": "lease\nflat\nzoning", "muted_outlets": "Paper 1, Daily"}
    save(browser, old, **elsewhere, divide="cap:1", show_nsfw="true", languages="en")
    save(browser, old, muted_words="flat\r\nrent, cap")
    assert chosen(browser, "muted_words", "muted_outlets", "divide", "show_nsfw", "languages") == [
        ["flat", "zoning", "rent, cap"],
        ["Paper 1, Daily"],
        "cap:1",
        True,
        ["en"],
    ]


def test_unticking_and_emptying_count_as_edits(outlets, browser):
    page = save(
        browser, browser.open("/settings"), divide="cap:1", show_nsfw="true", languages="en"
    )
    save(browser, page, divide="", show_nsfw=[], languages=[])
    assert chosen(browser, "divide", "show_nsfw", "languages") == ["", False, []]


def test_an_old_map_changes_only_what_was_edited(sample, browser):
    old = browser.open("/")
    send(browser, old, "//form[@id='map-controls']", x_axis="carbon:1")
    send(browser, old, "//form[@id='map-controls']", colour="outlet")
    send(browser, old, "//form[@id='lens-choice']")
    assert chosen(browser, "x_axis", "colour") == ["carbon:1", "outlet"]


def test_an_old_page_leaves_a_newer_feed_address_alone(browser):
    def feed(page, **edits):
        return send(browser, page, "//form[@id='feed-address']", **edits)

    def address(page):
        return page.xpath("//input[@readonly]/@value")

    without = browser.open("/settings")
    first = feed(without)
    assert address(feed(without)) == address(first) != []
    second = feed(feed(first, off=1))
    assert address(feed(first, off=1)) == address(second) != address(first)


def test_an_old_sources_page_changes_only_what_was_edited(library, browser):
    def settings():
        [entry] = subscriptions.listed(library)
        return entry.source.leaning, entry.source.full_text

    subscriptions.subscribe(library, "https://paper.example/feed")
    old, form = browser.sign_in().open("/sources"), "//form[@action='/sources/1']"
    send(browser, old, form, side="-1.0")
    new = send(browser, old, form, full_text="on")
    assert settings() == (-1, True)
    send(browser, new, form, side="", full_text=[])
    assert settings() == (None, False)


def test_a_refused_source_stays_in_its_field(browser):
    page = browser.sign_in().submit("/sources", 422, source="hn:nonsense")
    assert page.xpath("//input[@name='source'][@required]/@value") == ["hn:nonsense"]


def test_a_refused_form_keeps_all_that_was_typed(outlets, browser):
    words = "\n".join(f"wörd{n * 7919} phrase" for n in range(400))
    page = save(browser, browser.open("/settings"), 422, muted_words=words, muted_outlets="Nope")
    assert "Nope" in said(page)
    assert page.xpath("//textarea/text() | //*[@id='outlet']/@value") == [words, "Nope"]
    save(browser, page, muted_outlets="")
    assert chosen(browser, "muted_words") == [words.split("\n")]


def test_outlets_are_picked_from_a_thousand_and_unmuted_one_by_one(library, browser):
    add(library, [post("rent", n, outlet=f"Paper {n}, Daily") for n in range(1000)])
    page = browser.open("/settings")
    assert len(page.xpath("//datalist[@id='outlets']/option")) == 1000
    for name in ("Paper 7, Daily", "Paper 999, Daily"):
        page = save(browser, page, muted_outlets=name)
    button = page.xpath("//button[.='Unmute']")[0]
    page = save(browser, page, **{button.get("name"): button.get("value")})
    assert said(page) == "Unmuted “Paper 7, Daily”. Undo"
    assert chosen(browser, "muted_outlets") == [["Paper 999, Daily"]]


@pytest.mark.parametrize(
    ("address", "fields", "message"),
    [
        ("/posts/1/saved", {}, "Saved “"),
        ("/posts/1/dismissed", {}, "Dismissed “"),
        ("/preferences/outlet", {"outlet": "Paper 1, Daily", "choice": "mute"}, "Muted “Paper 1"),
        ("/preferences/outlet", {"outlet": "Paper 1, Daily", "choice": "left"}, "Your correction"),
        ("/preferences", {"muted_words": "flat", "show_nsfw": "true", "confirm": 1}, "Muted “flat"),
    ],
)
def test_an_action_says_that_it_happened_and_can_be_undone(
    outlets, browser, address, fields, message
):
    def stored():
        return browser.client.get("/my-data.json").json

    browser.submit("/preferences", muted_words="lease", muted_outlets="Paper 0, Daily")
    before = stored()
    page = browser.submit(address, **fields)
    assert said(page).startswith(message)
    assert stored() != before
    undo(browser, page)
    assert stored() == before


def test_undo_makes_a_post_unread_however_often_it_was_opened(sample, browser):
    for post_id in (1, 2, 1):
        page = browser.submit("/visits", post_id=post_id)
    assert browser.open("/").xpath("//*[@id='pane']//ol//a/@href") == ["/posts/1", "/posts/2"]
    assert len(browser.open("/bubble").xpath("//button[.='Undo']")) == 2
    page = press(browser, page, "Undo the visit")
    assert "Mark as read" in text_of(page, "//article")
    assert "Mark as read" not in text_of(undo(browser, page), "//article")


def test_a_read_from_thousands_of_visits_ago_still_shows(sample, browser):
    browser.submit("/visits", post_id=2)
    with browser.client.session_transaction() as session:
        device = devices.recognise(sample, session["device"], ["browser"])
    with sample.database.write() as connection:
        visits.add(connection, [visits.NewVisit(device.session_id, 5, 1)] * 2)
        visits.add(connection, [visits.NewVisit(device.session_id, 9, 2)] * 2100)
    assert browser.open("/").xpath("//*[@id='pane']//ol//a/@href") == ["/posts/2", "/posts/1"]
    assert "Mark as read" in text_of(
        press(browser, browser.open("/posts/1"), "Undo the visit"), "//article"
    )


def test_save_and_read_show_their_state_before_there_is_a_lens(library, browser):
    add(library, posts(1)[:1])
    browser.submit("/posts/1/saved")
    buttons = text_of(browser.submit("/visits", post_id=1), "//article//button")
    assert buttons.startswith("Saved ✓ Mark unread Undo the visit")
