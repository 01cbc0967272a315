import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.sources.addresses import canonical_url, outlet_of, web_url

ARTICLE = "https://news.example/2026/café"


@pytest.mark.parametrize(
    "spelling",
    [
        "http://news.example/2026/café",
        "HTTPS://WWW.News.Example:443/2026/café/",
        "https://m.news.example/2026/caf%C3%a9",
        "https://news.example/2026/café/index.html",
        "https://news.example/2026/café?utm_source=rss&fbclid=1&ref=rss",
        "https://news.example/2026/café?",
        "https://news.example/2026/café#comments",
        "https://news.example/2026/café#xtor=RSS-1",
    ],
)
def test_spellings_of_one_address_share_a_key(spelling):
    assert canonical_url(spelling) == canonical_url(ARTICLE)


def test_the_order_of_parameters_does_not_matter():
    assert canonical_url(f"{ARTICLE}?a=1&b=2") == canonical_url(f"{ARTICLE}?b=2&a=1")


def test_a_reddit_thread_is_known_by_its_id_whatever_its_slug():
    assert canonical_url("https://old.reddit.com/r/pics/comments/ab1/a_cat/") == canonical_url(
        "https://www.reddit.com/comments/ab1"
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "https://blog.example/?p={}",
        "https://blog.example/view?ref={}",
        "https://blog.example/view?source={}",
        "https://blog.example/day.html#a080{}",
        "https://blog.example/#/post/{}",
        "https://blog.example:808{}/post",
        "https://blog{}.example/post",
        "https://blog.example/%E{}",
        "https://reddit.com/r/pics/comments/ab1/a_cat/c{}",
    ],
)
def test_distinct_articles_keep_distinct_keys(pattern):
    assert canonical_url(pattern.format(1)) != canonical_url(pattern.format(2))


@pytest.mark.parametrize(
    ("one", "other"), [("/Ab", "/ab"), ("/a%2Fb", "/a/b"), ("?a=%26b", "?a=&b")]
)
def test_case_and_escaped_separators_are_significant(one, other):
    assert canonical_url(f"https://a.example{one}") != canonical_url(f"https://a.example{other}")


@pytest.mark.parametrize(
    ("url", "outlet"),
    [
        ("https://WWW.News.example:8080/a", "news.example"),
        ("http://blogs.news.example", "blogs.news.example"),
        ("https://m.example/a", "m.example"),
        ("mailto:desk@news.example", None),
        ("http://[broken", None),
    ],
)
def test_the_outlet_is_the_host(url, outlet):
    assert outlet_of(url) == outlet


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "data:text/html,x", "file:///a", "http://", "http://a:b/"]
)
def test_only_web_links_are_links(link):
    assert web_url(link, "ftp://files.example/") is None


@given(st.sampled_from(["", "http://", "https://a.example/"]), st.text())
def test_any_text_gives_a_web_address_with_an_outlet_or_none(prefix, rest):
    url = web_url(prefix + rest)
    assert url is None or (url.lower().startswith("http") and outlet_of(url) is not None)
    assert isinstance(canonical_url(prefix + rest), str)
