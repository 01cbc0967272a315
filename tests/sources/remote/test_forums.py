"""What a refresh costs, and what a service leaves out."""

import time

import pytest

from tests.fakes import FakeHackerNews, FakeImgur, FakeLemmy


def test_only_a_thread_that_has_grown_is_fetched_again(pull):
    stories = [{"id": n, "title": "Hi", "children": [{"id": 9, "text": "a"}]} for n in range(3)]
    with FakeHackerNews(stories) as hn:
        state = pull("hn:top", hn_api_url=hn.url).state
        stories[1]["children"].append({"id": 10, "text": "b"})
        hn.requests.clear()
        pull("hn:top", state=state, hn_api_url=hn.url)
    assert [path for path in hn.paths if "items" in path] == ["/api/v1/items/1"]


def test_a_thread_of_unknown_size_is_fetched_once_a_day(pull, monkeypatch):
    with FakeImgur([{"id": "a", "title": "A", "comments": [{"id": 1}]}]) as imgur:
        settings = {"imgur_client_id": imgur.client_id, "imgur_api_url": imgur.url}
        state = pull("imgur:hot", **settings).state
        assert pull("imgur:hot", state=state, **settings).posts[0].comments is None
        monkeypatch.setattr(time, "time", lambda real=time.time: real() + 86_401)
        assert pull("imgur:hot", state=state, **settings).posts[0].comments


@pytest.mark.parametrize(
    ("version", "count", "remarks"),
    [("0.19", 600, []), ("1.0", 500, ["the listing: Lemmy lists no more than 500 posts"])],
)
def test_a_listing_that_is_cut_short_says_so(pull, version, count, remarks):
    with FakeLemmy([{"id": n, "name": "Hi"} for n in range(600)], version=version) as lemmy:
        result = pull(lemmy.spec, 700)
    assert (len(result.posts), result.problems) == (count, remarks)


@pytest.mark.parametrize(("version", "count"), [("0.19", 401), ("1.0", 351)])
def test_a_long_thread_has_its_best_comments_first(pull, version, count):
    comments = [{"id": 1, "path": "0.1", "content": "Top", "score": 500}]
    comments += [{"id": n, "path": f"0.1.{n}", "content": "Re", "score": n} for n in range(2, 352)]
    comments += [{"id": n, "path": f"0.{n}", "content": "Hm", "score": 0} for n in range(352, 402)]
    with FakeLemmy([{"id": 7, "name": "Hi", "comments": comments}], version=version) as lemmy:
        result = pull(lemmy.spec)
    fetched = result.posts[0].comments
    assert ([one.id for one in fetched[:2]], len(fetched)) == (["1", "351"], count)
    assert ("only 351 of its 401 comments" in str(result.problems)) == (version == "1.0")
