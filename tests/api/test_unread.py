"""Paging through unread posts while they change."""

import pytest

from tests.helpers import TOPICS, add, post, write_lines


@pytest.fixture(autouse=True)
def uneven_sources(library, run, tmp_path):
    for topic, size in zip(TOPICS, (12, 7, 3, 9), strict=True):
        records = [post(topic, n, published_at=f"2024-03-{n + 1:02}") for n in range(size)]
        run("import", write_lines(tmp_path / f"{topic}.jsonl", records))


def ids(page):
    return [item["id"] for item in page["items"]]


def walk(api, between_pages):
    seen, cursor = [], 0
    while cursor is not None:
        page = api.get("/posts", unread=True, limit=5, cursor=cursor)
        assert page["total"] == len(ids(api.get("/posts", unread=True, limit=1000)))
        seen, cursor = seen + ids(page), page["next_cursor"]
        between_pages(ids(page))
    return seen


def test_reading_dismissing_and_arrivals_move_no_post(library, api):
    def act(shown):
        api.post("/visits", {"post_id": shown[0], "visited_at": "2020-01-01T00:00:00Z"})
        api.put(f"/dismissed/{shown[-1]}")
        add(library, [post("rent", 100 + shown[0])])

    add(library, [post("rent", 50), post("rent", 51)])
    api.post("/visits", {"post_id": 12})
    api.put("/dismissed/19")
    expected = ids(api.get("/posts", unread=True, limit=1000))
    assert walk(api, act) == expected


def test_a_post_that_is_read_ahead_of_its_page_is_left_out(api):
    expected = ids(api.get("/posts", unread=True, limit=1000))
    ahead = expected.pop(8)
    assert walk(api, lambda _: api.post("/visits", {"post_id": ahead})) == expected


def test_a_mute_between_pages_skips_no_other_post(api):
    before = ids(api.get("/posts", unread=True, limit=1000))
    seen = walk(api, lambda _: api.patch("/preferences", {"muted_words": ["dough"]}))
    left = ids(api.get("/posts", unread=True, limit=1000))
    assert len(left) < len(before)
    assert seen == before[:5] + [key for key in before[5:] if key in left]


@pytest.mark.parametrize("unread", [True, False])
@pytest.mark.parametrize("cursor", ["x", "-1", "1_1_1_1_1_" + "9" * 30])
def test_a_made_up_cursor_is_refused(api, unread, cursor):
    assert "cursor" in api.get("/posts", unread=unread, cursor=cursor, status=422)["message"]
