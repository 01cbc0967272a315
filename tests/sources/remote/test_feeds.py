import json
from datetime import UTC, datetime

import pytest

from echochamber.sources.addresses import canonical_url
from tests.fakes import FakeSite, Reply, atom, rss

ITEM = {"title": "Tides", "link": "https://a.example/tides", "description": "<p>A teaser</p>"}
SENTENCES = "".join(f"<p>On day {n} the moon pulled the sea up the beach.</p>" for n in range(30))
ARTICLE = f"<html><body><nav>Menu</nav><article>{SENTENCES}</article></body></html>"


@pytest.fixture
def site():
    with FakeSite() as fake:
        yield fake


@pytest.fixture
def read(pull, site):
    def run(document, state=None, limit=None, **options):
        site.pages["/feed"] = document
        return pull(f"{site.url}/feed", limit, state, **options)

    return run


def json_feed(*items):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "J", "items": items})


def page_advertising(href):
    return f'<html><head><link rel="alternate" type="application/rss+xml" href="{href}"></html>'


@pytest.mark.parametrize(
    "document",
    [
        rss(ITEM | {"pubDate": "Fri, 02 Jan 2026 07:00:00 EST"}),
        atom(
            {
                "title": "Tides",
                "link": ITEM["link"],
                "summary": "A teaser",
                "updated": "2026-01-02T12:00:00Z",
            }
        ),
        json_feed(
            {
                "title": "Tides",
                "url": ITEM["link"],
                "content_html": "<p>A teaser</p>",
                "date_published": "2026-01-02T13:00:00+01:00",
            }
        ),
    ],
)
def test_every_format_gives_the_same_post(read, document):
    [post] = read(document).posts
    assert (post.title, post.text, post.url) == ("Tides", "A teaser", ITEM["link"])
    assert (post.outlet, post.published_at) == ("a.example", datetime(2026, 1, 2, 12, tzinfo=UTC))


def test_html_is_sanitised_and_relative_links_resolve(read, site):
    body = '<img src="cat.png" onerror="x()"><script>x()</script>Cat'
    [post] = read(rss({"link": "/2026/post", "description": body})).posts
    assert post.url == f"{site.url}/2026/post"
    assert post.html == f'<img src="{site.url}/2026/cat.png">Cat'


def test_a_plain_title_keeps_its_angle_brackets(read):
    assert read(atom({"title": "Why <b> & 1 < 2"})).posts[0].title == "Why <b> & 1 < 2"


def test_an_id_is_not_mistaken_for_a_link(read):
    assert read(rss({"title": "A", "guid": "12345"})).posts[0].url is None


@pytest.mark.parametrize("date", ["soon", "", "Mon, 00 Jan 0000 00:00:00 GMT"])
def test_a_bad_date_never_fails_a_feed(read, date):
    [post] = read(rss(ITEM | {"pubDate": date})).posts
    assert post.title == "Tides"


def test_a_bad_item_costs_only_itself(read):
    result = read(json_feed(7, {"id": 1}, {"id": 2, "content_text": "Kept"}))
    assert [post.text for post in result.posts] == ["Kept"]
    assert [problem[:6] for problem in result.problems] == ["item 1", "item 2"]


def test_a_reply_that_names_a_local_file_does_not_open_it(read, tmp_path):
    (tmp_path / "feed.xml").write_text(rss(ITEM))
    assert "not a feed" in str(read(str(tmp_path / "feed.xml")).error)


def test_an_unchanged_feed_is_not_sent_again(read):
    first = read(rss(ITEM))
    second = read(rss(ITEM), first.state)
    assert (second.posts, second.state, second.error) == ([], first.state, None)


def test_a_date_of_last_change_is_sent_back(read, site):
    date = "Fri, 02 Jan 2026 12:00:00 GMT"
    site.script = [Reply(rss(ITEM), headers={"Last-Modified": date})]
    read("", read("").state)
    assert site.requests[1].headers["If-Modified-Since"] == date


def test_a_limited_pull_does_not_hide_the_rest_from_the_next(read):
    document = rss({"title": "A"}, {"title": "B"})
    first = read(document, limit=1)
    assert (len(first.posts), len(read(document, first.state).posts)) == (1, 2)


def test_a_sites_feed_is_discovered_once(pull, site):
    site.pages = {"/": page_advertising("posts.xml"), "/posts.xml": rss(ITEM)}
    first = pull(site.url)
    pull(site.url, state=first.state)
    assert (first.title, len(first.posts)) == ("The Daily Example", 1)
    assert site.paths == ["/", "/posts.xml", "/posts.xml"]


def test_a_feed_in_a_usual_place_needs_no_advertising(pull, site):
    site.pages = {"/": "<html><body>Hello</body></html>", "/rss.xml": rss(ITEM)}
    assert len(pull(site.url).posts) == 1


def test_a_page_cannot_advertise_a_private_server(pull, site):
    with FakeSite({"/feed": rss(ITEM)}) as private:
        site.pages["/"] = page_advertising(f"{private.url}/feed")
        assert "private address" in str(pull(site.url).error)
    assert private.requests == []


def test_a_teaser_is_replaced_by_its_article_once(read, site):
    site.pages["/tides"] = ARTICLE
    item = ITEM | {"link": "/tides"}
    first = read(rss(item), full_text=True)
    second = read(rss({"title": "New"}, item), first.state, full_text=True)
    assert "day 29" in first.posts[0].text and "Menu" not in first.posts[0].text
    assert [post.title for post in second.posts] == ["New"]
    assert site.paths.count("/tides") == 1


def test_an_article_is_fetched_with_the_key_that_its_post_does_not_show(pull, site):
    site.pages = {"/feed": rss(ITEM | {"link": "/tides?token=abc123"}), "/tides": ARTICLE}
    [post] = pull(f"{site.url}/feed?token=abc123", full_text=True).posts
    assert (post.url, site.requests[1].query) == (f"{site.url}/tides", {"token": "abc123"})


def test_turning_full_text_on_applies_to_an_unchanged_feed(read, site):
    site.pages["/tides"] = ARTICLE
    document = rss(ITEM | {"link": "/tides"})
    assert "day 29" in read(document, read(document).state, full_text=True).posts[0].text


def test_an_article_on_a_private_server_stays_a_teaser(read):
    with FakeSite({"/tides": ARTICLE}) as private:
        result = read(rss(ITEM | {"link": f"{private.url}/tides"}), full_text=True)
    assert (result.posts[0].text, private.requests) == ("A teaser", [])
    assert "private address" in result.problems[0]


@pytest.mark.parametrize(
    ("name", "count", "word"),
    [
        ("scriptingNews.rss", 50, "students"),
        ("DaringFireball.atom", 48, "America’s"),
        ("inessential.json", 20, "Wednesday"),
        ("kc0011.rss", 20, "纪念"),
        ("encoding_WINDOWS-1251.xml", 50, "есть"),
        ("no_encoding_ISO-8859-1.xml", 9, "études"),
        ("rdf_UTF8.xml", 60, "Fernseher"),
    ],
)
def test_real_feeds_give_distinct_readable_posts(read, payloads, name, count, word):
    result = read((payloads / "feeds" / name).read_bytes())
    links = [canonical_url(post.url) for post in result.posts if post.url]
    assert len(set(result.ids)) == count
    assert len(set(links)) == len(links)
    assert word in result.posts[0].text
