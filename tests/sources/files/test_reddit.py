import json

from echochamber.sources.records import LooseComment
from echochamber.text.comments import Comment
from tests.sources.pulling import Import

POST = {
    "id": "p1",
    "subreddit": "AskScience",
    "permalink": "/r/AskScience/comments/p1/why/",
    "title": "Salt &amp; ice",
    "selftext": "&gt; why &copy",
    "url": "https://www.reddit.com/r/AskScience/comments/p1/why/",
    "created_utc": "1700000000",
    "over_18": True,
}
COMMENT = {"id": "c2", "link_id": "t3_p1", "parent_id": "t1_c1", "author": "x", "body": "Because"}


def dump(*records):
    return Import("".join(json.dumps(record) + "\n" for record in records), "RS_2023-11")


def test_a_dumped_post_is_a_discussion_in_its_subreddit():
    [post] = dump(POST).posts
    assert (post.external_id, post.outlet) == ("p1", "reddit.com/r/askscience")
    assert (post.url, post.link_url) == (POST["url"], None)
    assert post.is_discussion and post.nsfw and post.published_at.year == 2023


def test_only_reddits_own_escapes_are_undone():
    [post] = dump(POST).posts
    assert (post.title, post.text) == ("Salt & ice", "> why &copy")


def test_a_link_post_keeps_its_own_permalink():
    [post] = dump(POST | {"url": "https://a.example/ice.jpg", "selftext": "[removed]"}).posts
    assert (post.url, post.text) == (POST["url"], "")
    assert post.link_url == post.image_url == "https://a.example/ice.jpg"


def test_a_dumped_comment_names_its_post_and_parent():
    assert dump(COMMENT).comments == [LooseComment("p1", Comment("c2", "c1", "x", "Because"))]


def test_a_reply_to_the_post_has_no_parent():
    [loose] = dump(COMMENT | {"parent_id": "t3_p1"}).comments
    assert loose.comment.parent_id is None


def test_a_saved_listing(payloads):
    result = Import((payloads / "reddit/listing-top.json").read_bytes(), "top.json")
    assert (len(result.posts), result.problems) == (100, [])


def test_a_saved_thread_gives_its_post_and_every_loaded_comment(payloads):
    text = (payloads / "reddit/thread-with-more.json").read_text()
    result = Import(text, "thread.json")
    [post] = result.posts
    assert {loose.post_external_id for loose in result.comments} == {post.external_id}
    assert len(result.comments) == text.count('"body_html"')


def test_a_spreadsheet_of_reddit_posts(shared_data):
    result = Import((shared_data / "cmv/top1000_posts_2013.csv.gz").read_bytes(), "top.csv.gz")
    assert (len(result.posts), result.problems) == (1_000, [])
    assert {post.outlet for post in result.posts} == {"reddit.com/r/changemyview"}
