import pytest

from echochamber.text.comments import Comment
from tests.fakes import FakeImgur, Reply

THREAD = [{"id": 1, "parent_id": 0, "comment": "Nice", "children": [{"id": 2, "parent_id": 1}]}]
POSTS = [
    {
        "id": f"p{n}",
        "title": f"Post {n}",
        "link": f"http://i.imgur.com/p{n}.png",
        "comments": THREAD,
    }
    for n in range(30)
]
IDS = [post["id"] for post in POSTS]


@pytest.fixture
def imgur():
    with FakeImgur(POSTS, page_size=12) as fake:
        yield fake


@pytest.fixture
def gallery(pull, imgur):
    def run(limit=None, state=None, spec="imgur:hot", key=imgur.client_id, suffix=""):
        return pull(spec, limit, state, imgur_client_id=key, imgur_api_url=imgur.url + suffix)

    return run


def test_a_post_comes_with_its_picture_and_comment_tree(gallery):
    [post] = gallery(1).posts
    assert post.url == "https://imgur.com/gallery/p0"
    assert post.image_url == "https://i.imgur.com/p0.png"
    assert post.comments == [Comment("1", None, None, "Nice"), Comment("2", "1", None, "")]


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("imgur:top/month", "/3/gallery/top/top/month/0"),
        ("imgur:hot", "/3/gallery/hot/viral/0"),
        ("imgur:user", "/3/gallery/user/viral/0"),
        ("imgur:random", "/3/gallery/random/random/0"),
        ("imgur:tag/old café", "/3/gallery/t/old café/viral/0"),
        ("imgur:r/pics", "/3/gallery/r/pics/time/0"),
        ("imgur:search/a&b", "/3/gallery/search/top/all/0"),
    ],
)
def test_each_gallery_has_its_route(gallery, imgur, spec, path):
    assert gallery(1, spec=spec).ids == ["p0"]
    assert imgur.paths[0] == path


def test_search_words_travel_intact(gallery, imgur):
    gallery(1, spec="imgur:search/a&b c")
    assert imgur.requests[0].query == {"q": "a&b c"}


@pytest.mark.parametrize("suffix", ["/", "/3", "/3/"])
def test_the_api_address_may_include_the_version(gallery, suffix):
    assert gallery(1, suffix=suffix).ids == ["p0"]


@pytest.mark.parametrize("spec", ["imgur:hot", "imgur:tag/cats"])
def test_pages_are_read_to_the_end(gallery, spec):
    result = gallery(spec=spec)
    assert (result.ids, list(result.state), result.error) == (IDS, ["threads"], None)


def test_no_request_is_spent_past_the_limit(gallery, imgur):
    assert gallery(12).ids == IDS[:12]
    assert len(imgur.requests) == 13


def test_a_page_that_repeats_ends_the_pull(gallery, imgur):
    page = Reply({"data": [{"is_album": False, "id": "a", "title": "A", "comment_count": 0}]})
    imgur.script = [page] * 5
    assert gallery().ids == ["a"]
    assert len(imgur.requests) == 2


def test_a_spent_quota_keeps_what_was_fetched_and_the_next_pull_carries_on(gallery, imgur):
    imgur.quota = 19
    first = gallery(25)
    assert len(first.posts) == 17
    assert "quota" in str(first.error) and first.error.retry_after > 0
    imgur.quota = None
    second = gallery(25, first.state)
    assert sorted(first.ids + second.ids) == sorted(IDS[:25])
    assert all(post.comments for post in first.posts + second.posts)


def test_a_host_that_starts_failing_ends_the_pull_and_is_resumed(gallery, imgur):
    imgur.routes = {f"/3/gallery/{id_}/comments/best": Reply(status=500) for id_ in IDS[5:]}
    first = gallery()
    assert first.ids == IDS[:5] and "500" in str(first.error)
    imgur.routes = {}
    assert gallery(state=first.state).ids == IDS[5:]


@pytest.mark.parametrize("reply", [Reply(status=404), Reply(status=500), Reply({"data": 7})])
def test_one_bad_thread_costs_only_its_comments(gallery, imgur, reply):
    imgur.routes["/3/gallery/p1/comments/best"] = reply
    result = gallery(4)
    assert [post.comments is None for post in result.posts] == [False, True, False, False]
    assert result.problems[0].startswith("post p1: kept without its comments")


def test_a_wrong_key_is_explained(gallery):
    assert "403 (Invalid client_id; check IMGUR_CLIENT_ID)" in str(gallery(key="wrong").error)


def test_a_key_that_the_service_echoes_stays_out_of_the_message(gallery, imgur):
    imgur.script = [Reply({"data": {"error": f"Bad id {imgur.client_id}"}}, 403)]
    assert "Bad id ..." in str(gallery().error)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"errors": [{"detail": "Blocked here"}]}, 400), "Blocked here"),
        (Reply("<html>Slow down</html>", 429), "429"),
        (Reply("Bad gate", 502), "502"),
        (Reply("<html>Welcome</html>"), "not in the form that imgur uses"),
    ],
)
def test_every_form_of_error_names_its_cause(gallery, imgur, reply, cause):
    imgur.script = [reply] * 3
    assert cause in str(gallery().error)


def test_over_capacity_asks_for_a_pause(gallery, imgur, payloads):
    imgur.script = [Reply((payloads / "imgur/error-over-capacity-1203.json").read_bytes(), 403)]
    assert gallery().error.retry_after == 600


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("gallery-hot-2014", "imgur:hot"),
        ("gallery-random-2015", "imgur:random"),
        ("search-2021", "imgur:search/cats"),
        ("subreddit-2015", "imgur:r/pics"),
        ("tag-cats-2015", "imgur:tag/cats"),
    ],
)
def test_recorded_galleries(gallery, imgur, payloads, name, spec):
    thread = Reply((payloads / "imgur/comments-Xcw7McI-2021.json").read_bytes())
    imgur.script = [Reply((payloads / f"imgur/{name}.json").read_bytes()), *[thread] * 10]
    result = gallery(10, spec=spec)
    assert (len(result.posts), result.problems) == (10, [])
    assert all(post.published_at and "//i.imgur.com/" in post.image_url for post in result.posts)
