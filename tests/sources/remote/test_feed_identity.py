import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.sources.records import PostRecord
from echochamber.sources.remote.feed_formats import Entry
from echochamber.sources.remote.feed_identity import identify

LINK = "https://a.example/tides"


class Reader:
    """Sees one version of a feed after another."""

    def __init__(self):
        self.seen = []

    def posts(self, *items):
        entries = [
            Entry(i.get("guid", ""), PostRecord(i["title"], i["text"], url=i.get("link")))
            for i in items
        ]
        listed, gone = identify(entries, self.seen, lambda _: False)
        self.seen = [sighting for _, sighting in listed] + gone
        return [entry.post for entry, _ in listed]

    def ids(self, *items):
        return [post.external_id for post in self.posts(*items)]


def item(name, **more):
    return {"title": f"Title {name}", "text": f"Text {name}", **more}


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"guid": LINK, "link": LINK}, {"guid": "http://a.example/tides"}),
        ({"guid": "1", "link": LINK}, {"title": "Edited", "text": "Edited"}),
        ({"guid": "1", "link": LINK}, {"title": "Edited", "link": f"{LINK}-edited"}),
        ({"guid": "1", "link": LINK}, {"guid": "2"}),
        ({"guid": "1", "link": LINK}, {"guid": "2", "title": "Edited"}),
        ({"link": LINK}, {"title": "Edited", "link": f"{LINK}?utm_source=feed"}),
        ({}, {"title": "Edited"}),
        ({}, {}),
    ],
)
def test_an_item_keeps_its_id_through_a_change(before, change):
    reader = Reader()
    assert reader.ids(item("a", **before)) == reader.ids(item("a", **before) | change)


@pytest.mark.parametrize("common", [{"guid": "1"}, {"link": LINK}, {"guid": "1", "link": LINK}, {}])
def test_items_that_share_an_id_or_link_stay_distinct_as_the_feed_moves_on(common):
    a, b, c = (item(name, **common) for name in "abc")
    reader = Reader()
    [id_a] = reader.ids(a)
    id_b, still_a = reader.ids(b, a)
    id_c, still_b = reader.ids(c, b)
    assert (still_a, still_b) == (id_a, id_b)
    assert len({id_a, id_b, id_c}) == 3


def test_one_id_reused_for_each_new_item_does_not_overwrite_the_last():
    reader = Reader()
    first = reader.ids(item("a", guid="1", link=f"{LINK}/a"))
    assert reader.ids(item("b", guid="1", link=f"{LINK}/b")) != first


def test_a_shared_link_is_not_offered_as_the_posts_identity():
    posts = Reader().posts(item("a", guid="1", link=LINK), item("b", guid="2", link=LINK))
    assert [(post.url, post.link_url) for post in posts] == [(None, LINK)] * 2


def test_an_article_listed_twice_is_one_post():
    posts = Reader().posts(item("a", guid="1", link=LINK), item("a", guid="2", link=LINK))
    assert [post.url for post in posts] == [LINK]


ITEMS = st.lists(
    st.fixed_dictionaries(
        {"title": st.sampled_from("abc"), "text": st.sampled_from(["", "x", "y"])},
        optional={"guid": st.sampled_from("12"), "link": st.sampled_from([LINK, f"{LINK}/2"])},
    ),
    max_size=6,
)


@given(ITEMS, ITEMS)
def test_ids_are_distinct_and_stable_whatever_came_before(earlier, items):
    reader = Reader()
    reader.ids(*earlier)
    ids = reader.ids(*items)
    assert len(set(ids)) == len(ids)
    assert reader.ids(*items) == ids
