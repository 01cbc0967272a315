"""Only what has changed is read, even from a server that sends no ETag."""

import pytest

from echochamber.services.ingest import pulling
from echochamber.sources.remote import feed_formats, feeds
from tests.fakes import FakeSite, Reply
from tests.fakes.feeds import channel


def item(name, link=None, text="Text"):
    link = link or f"https://a.example/{name}"
    return f"<guid>{name}</guid><title>{name}</title><link>{link}</link><summary>{text}</summary>"


@pytest.fixture
def site():
    with FakeSite() as fake:
        yield fake


@pytest.fixture
def read(pull, site):
    """Each pull carries on from the one before."""
    state = {}

    def run(*items, head="", limit=None, headers=None, **options):
        nonlocal state
        site.script = [Reply(channel(*items, head=head), headers=headers or {})]
        result = pull(f"{site.url}/feed", limit, state, **options)
        assert result.error is None
        state = result.state
        return result.posts

    return run


def titles(posts):
    return [post.title for post in posts]


def test_the_same_reply_is_not_parsed_again(read, monkeypatch):
    read(item("A"))
    monkeypatch.delattr(feeds, "read_feed")
    assert read(item("A")) == []


def test_a_new_etag_on_the_same_reply_is_sent_back(read, site):
    for etag in ("1", "2", "3"):
        read(item("A"), headers={"ETag": etag})
    assert site.requests[2].headers["If-None-Match"] == "2"


def test_only_new_and_edited_items_are_given(read):
    read(item("A"), item("B"))
    assert read(item("A"), item("B"), head="<lastBuildDate>2026-01-02</lastBuildDate>") == []
    assert titles(read(item("C"), item("A"), item("B", text="Edited"))) == ["C", "B"]
    assert titles(read(item("C"), item("A"), item("B"))) == ["B"]


def test_an_item_is_given_again_when_its_link_becomes_shared_and_when_that_ends(read):
    link = "https://a.example/live"
    read(item("A", link))
    shared = read(item("B", link), item("A", link))
    assert [(post.url, post.link_url) for post in shared] == [(None, link), (None, link)]
    assert [post.url for post in read(item("A", link))] == [link]


def test_an_item_is_given_again_when_its_site_moves(read):
    read(item("A", "/a"), head="<link>https://old.example/</link>")
    [post] = read(item("A", "/a"), head="<link>https://new.example/</link>")
    assert post.url == "https://new.example/a"


def test_items_past_a_limit_are_still_owed(read):
    assert titles(read(item("A"), item("B"), limit=1)) == ["A"]
    assert "B" in titles(read(item("A"), item("B")))


def test_an_article_that_failed_is_tried_again(read, site):
    site.routes["/a"] = Reply(status=408)
    for _ in range(2):
        read(item("A", "/a"), full_text=True)
    assert site.paths.count("/a") == 2


def test_a_release_that_reads_feeds_differently_reads_them_again(read, monkeypatch):
    read(item("A"))
    monkeypatch.setattr(feed_formats, "_READING_VERSION", "next")
    assert titles(read(item("A"))) == ["A"]


def test_items_that_were_not_read_again_count_as_unchanged(library, site):
    site.script = [Reply(channel(*map(item, names))) for names in ("AB", "AB", "CAB")]
    tallies = [pulling.pull(library, f"{site.url}/feed") for _ in range(3)]
    assert [(one.new, one.unchanged) for one in tallies] == [(2, 0), (0, 2), (1, 2)]
