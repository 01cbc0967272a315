import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.sources.files.opml import FeedLink, read_opml, write_opml

FEED = '<outline text="Café" xmlUrl="https://a.example/feed?a=1&amp;b=2"/>'
LINK = FeedLink("https://a.example/feed?a=1&b=2", "Café")


def opml(body, encoding="utf-8"):
    head = f'<?xml version="1.0" encoding="{encoding}"?><opml version="2.0"><head><title/></head>'
    return f"{head}<body>{body}</body></opml>".encode(encoding)


@pytest.mark.parametrize(
    "data",
    [
        opml(FEED),
        opml(FEED, "utf-16"),
        opml(FEED, "iso-8859-1"),
        b"\xef\xbb\xbf\n" + opml(FEED),
        opml(FEED.replace("&amp;", "&").replace("xmlUrl", "XMLURL").replace("/>", ">")),
        opml(FEED + FEED.replace("https", "http")),
        opml(FEED.replace("xmlUrl", 'description="By <a href="/us">us</a>" xmlUrl')),
        opml(f"<!-- {FEED.replace('a.example', 'b.example')} -->{FEED}"),
    ],
)
def test_a_list_as_programs_write_it_gives_its_one_feed(data):
    assert read_opml(data) == ([LINK], [])


def feed(name, more=""):
    return f'<outline text="{name}" xmlUrl="https://{name}.example/feed" {more}/>'


@pytest.mark.parametrize(
    ("body", "folders"),
    [
        (f'<outline text="A & B">{feed("a")}</outline>{feed("b")}', ["A & B", None]),
        (
            f'<outline title="A"><outline text="B">{feed("a")}</outline>{feed("b")}</outline>',
            ["A / B", "A"],
        ),
        (f'<outline text="Empty"/>{feed("a")}<outline text="B"></outline>{feed("b")}', [None] * 2),
        (f'<outline text="A">{feed("a")[:-2]}></outline>{feed("b")}</OUTLINE >', ["A", "A"]),
        (f'<outline text="A">{feed("a")[:-2]}>{feed("b")[:-2]}>', ["A", "A"]),
        (feed("a", 'category="/World/Asia,/Other"') + feed("b"), ["World / Asia", None]),
        (f'{feed("a")}<outline text="A">{feed("a")}{feed("b")}</outline>', ["A", "A"]),
    ],
)
def test_a_feed_is_in_the_folder_that_holds_it(body, folders):
    links, problems = read_opml(opml(body))
    assert ([link.folder for link in links], problems) == (folders, [])


def test_a_second_folder_for_one_feed_is_reported():
    body = f'<outline text="A">{FEED}</outline><outline text="B">{FEED}</outline>'
    [link], [problem] = read_opml(opml(body))
    assert link.folder == "A" and "“B”" in problem.cause


def test_what_is_skipped_is_named():
    others = '<outline text="Site" type="rss" xmlUrl="" htmlUrl="https://b.example/"/>'
    others += '<outline text="Disk" xmlUrl="file:///feed"/><outline text="Bare" type="rss"/>'
    links, problems = read_opml(opml(others + FEED))
    assert links == [LINK]
    assert sorted(problem.where for problem in problems) == ["'Bare'", "'Disk'", "'Site'"]


def test_a_cut_off_file_keeps_what_came_before():
    links, [problem] = read_opml(opml(FEED + FEED)[:-30])
    assert links == [LINK] and "cut short" in problem.cause


@pytest.mark.parametrize("data", [b"", b"url,title\n", b"<html><body>Hi</body></html>"])
def test_another_kind_of_file_is_refused(data):
    with pytest.raises(InputError, match="not an OPML file"):
        read_opml(data)


@given(st.text("aé<>&\"';#😀", min_size=1))
def test_an_export_imports_again(title):
    links = [FeedLink(LINK.url, title), FeedLink("hn:search/a & b", "News", f"{title} / b")]
    assert read_opml(write_opml(links)) == (links, [])


@pytest.mark.parametrize(
    ("name", "count"),
    [("netnewswire-Subs", 205), ("plenary-japan", 8), ("plenary-programming", 50)],
)
def test_real_lists_give_every_distinct_feed(payloads, name, count):
    links, _ = read_opml((payloads / f"opml/{name}.opml").read_bytes())
    assert len(links) == count
    assert set(read_opml(write_opml(links))[0]) == set(links)
