import json

from echochamber.text.comments import Comment
from tests.fakes import FakeHackerNews, Reply

REPLY = {"id": 3, "author": "b", "text": "It&#x27;s <i>fine</i><p>1 &lt; 2"}
STORY = {
    "id": 1,
    "title": "Rust",
    "url": "https://a.example/",
    "children": [{"id": 2, "children": [REPLY]}],
}


def test_a_story_is_a_discussion_about_its_link(pull):
    with FakeHackerNews([STORY]) as hn:
        [post] = pull("hn:top", hn_api_url=hn.url).posts
    assert (post.url, post.link_url) == ("https://news.ycombinator.com/item?id=1", STORY["url"])
    assert post.is_discussion


def test_replies_under_a_deleted_comment_stay_as_plain_text(pull):
    with FakeHackerNews([STORY]) as hn:
        [post] = pull("hn:top", hn_api_url=hn.url).posts
    assert post.comments == [
        Comment("2", None, None, ""),
        Comment("3", "2", "b", "It's fine\n\n1 < 2"),
    ]


def test_a_search_pages_through_the_matches(pull):
    stories = [{"id": n, "title": "Go" if n % 2 else "Rust"} for n in range(300)]
    with FakeHackerNews(stories) as hn:
        result = pull("hn:search/rust", 500, hn_api_url=f"{hn.url}/api/v1/")
    assert result.ids == [str(n) for n in range(0, 300, 2)]


def test_a_recorded_search_and_thread(pull, payloads):
    found = json.loads((payloads / "hackernews/search-top1000-2026.json").read_bytes())
    thread = Reply((payloads / "hackernews/item-8863-trimmed.json").read_bytes())
    with FakeHackerNews() as hn:
        hn.script = [Reply(found), *[thread] * 20]
        result = pull("hn:top", 20, hn_api_url=hn.url)
    assert result.ids == [hit["objectID"] for hit in found["hits"][:20]]
    assert len(result.posts[0].comments) == 12
