from collections import defaultdict

from echochamber.sources.sample import sample_posts
from echochamber.sources.specs import canonical_spec
from echochamber.sources.starter import starter_feeds


def test_the_sample_has_distinct_posts_from_invented_outlets():
    posts = sample_posts()
    assert len({post.external_id for post in posts}) == len({post.text for post in posts}) == 171
    assert all(post.outlet.endswith(".example") and post.url is None for post in posts)


def test_every_debated_topic_of_the_sample_has_both_sides_and_a_thread():
    debated = defaultdict(list)
    for post in sample_posts():
        if post.leaning is not None and post.question:
            debated[post.question].append(post)
    assert len(debated) == 7
    for posts in debated.values():
        assert {-1, 0, 1} <= {post.leaning for post in posts}
        assert any(comment.parent_id for post in posts for comment in post.comments or ())


def test_starter_feeds_are_distinct_sources_with_words_to_match():
    feeds = starter_feeds()
    assert len({feed.url for feed in feeds}) == len(feeds) > 10
    assert all(canonical_spec(feed.url) == feed.url and feed.words for feed in feeds)
