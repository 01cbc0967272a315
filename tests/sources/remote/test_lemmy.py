from echochamber.text.comments import Comment
from tests.fakes import FakeLemmy, Reply


def test_a_post_is_known_by_its_global_address(pull):
    with FakeLemmy([{"id": 7, "name": "Hi", "url": "https://a.example/"}]) as lemmy:
        [post] = pull(lemmy.spec).posts
    assert post.external_id == post.url == "https://lemmy.example/post/7"
    assert (post.outlet, post.link_url) == ("lemmy.example/c/news", "https://a.example/")


def test_paths_give_the_tree_and_removed_comments_hold_it_up(pull):
    comments = [
        {"id": 9, "path": "0.8.9", "content": "Yes", "author": "b"},
        {"id": 8, "path": "0.8", "content": "", "removed": True},
    ]
    with FakeLemmy([{"id": 7, "name": "Hi", "comments": comments}]) as lemmy:
        [post] = pull(lemmy.spec).posts
    assert post.comments == [
        Comment("8", None, None, "", 1),
        Comment("9", "8", "b@lemmy.example", "Yes", 1),
    ]


def test_a_community_is_paged_within_the_servers_limit(pull):
    posts = [{"id": n, "name": "Hi", "community": "cats" if n else "news"} for n in range(71)]
    with FakeLemmy(posts) as lemmy:
        assert len(pull(f"{lemmy.spec}/cats").posts) == 70


def test_an_unknown_community_is_reported(pull):
    with FakeLemmy() as lemmy:
        assert "couldnt_find_community" in str(pull(f"{lemmy.spec}/cats").error)


def test_a_rate_limit_is_recognised_under_its_status_of_400(pull):
    with FakeLemmy() as lemmy:
        lemmy.script = [Reply({"error": "rate_limit_error"}, 400)]
        assert pull(lemmy.spec).error.retry_after == 60


def test_recorded_replies(pull, payloads):
    routes = {
        "/api/v3/post/list": Reply((payloads / "lemmy/v3-post-list.json").read_bytes()),
        "/api/v3/comment/list": Reply(
            (payloads / "lemmy/v3-comment-list-handmade.json").read_bytes()
        ),
    }
    with FakeLemmy(routes=routes) as lemmy:
        post = pull(lemmy.spec).posts[0]
    assert (post.published_at.year, post.comments[0].points) == (2026, 3)
