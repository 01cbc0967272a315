"""Read is not visited: clearing posts, bringing them back, and counting what is left."""

import time

import pytest

from echochamber.services.ingest import subscriptions
from echochamber.store.sessions import clearings
from tests.helpers import Api, add, post, write_lines
from tests.news import a_day


@pytest.fixture
def filed(library, run, tmp_path):
    """Posts 1 to 4 and 5 to 7 are from two sources in Home, and 8 and 9 from one in no folder."""
    for topic, size in (("baking", 4), ("rent", 3), ("space", 2)):
        records = [
            post(topic, n, published_at=f"2024-03-0{n + 1}", url=f"https://{topic}.example/{n}")
            for n in range(size)
        ]
        run("import", write_lines(tmp_path / f"{topic}.jsonl", records))
    for source in "12":
        subscriptions.change(library, source, folder="Home")


def unread(api, **query):
    page = api.get("/posts", unread=True, limit=1000, **query)
    assert page["total"] == len(page["items"])
    return sorted(item["id"] for item in page["items"])


@pytest.mark.parametrize(
    ("part", "cleared"),
    [
        ({}, range(1, 10)),
        ({"source": 2}, [5, 6, 7]),
        ({"source": "space.jsonl"}, [8, 9]),
        ({"folder": "Home"}, range(1, 8)),
        ({"before": "2024-03-02"}, [1, 5, 8]),
        ({"folder": "Home", "before": "2024-03-02T00:00:01Z"}, [1, 2, 5, 6]),
        ({"up_to_id": 3}, [1, 2, 3]),
    ],
)
def test_a_part_is_cleared_and_undone(filed, api, part, cleared):
    done = api.post("/read", part)
    assert done["cleared"] == len(cleared)
    assert unread(api) == [key for key in range(1, 10) if key not in cleared]
    assert len(unread(api.with_new_session())) == 9
    api.delete(f"/clearings/{done['id']}")
    assert len(unread(api)) == 9


@pytest.mark.parametrize(
    ("part", "status"),
    [({"folder": "Hom"}, 404), ({"source": 9}, 404), ({"story": 1}, 404), ({"feed": 1}, 422)],
)
def test_a_part_that_is_not_there_clears_nothing(filed, api, part, status):
    api.post("/read", part, status=status)
    assert len(unread(api)) == 9


def test_undo_leaves_what_was_read_before(filed, api):
    api.put("/read/1")
    api.post("/visits", {"post_id": 2})
    api.delete(f"/clearings/{api.post('/read')['id']}")
    assert unread(api) == list(range(3, 10))


def test_clearing_a_story_moves_no_centroid_report_or_shelf(library, api):
    ids = a_day(library)
    api.post("/visits", {"post_id": ids["tunnel-left"]})

    def standing():
        picks = api.get("/scores", strategy="bridge")["items"]
        return api.get("/profile"), [pick["id"] for pick in picks]

    before, everything = standing(), unread(api)
    api.post("/read", {"story": api.get(f"/posts/{ids['ferry-left']}")["story_id"]})
    assert set(everything) - set(unread(api)) == {ids[name] for name in ids if "ferry" in name}
    api.post("/read")
    assert unread(api) == [] and standing() == before and ids["tunnel-right"] in before[1]


def test_a_visited_post_is_unread_again_until_the_next_visit(filed, api):
    api.post("/visits", {"post_id": 1})
    api.delete("/read/1")
    assert 1 in unread(api) and len(api.get("/visits")["items"]) == 1
    api.post("/visits", {"post_id": 1})
    assert 1 not in unread(api)


def test_old_clearings_hold_but_cannot_be_undone(library, api):
    ids = sorted(add(library, [post("rent", n) for n in range(clearings.UNDOABLE + 5)]).values())
    numbers = [api.post("/read", {"up_to_id": key})["id"] for key in ids[:-1]]
    api.delete(f"/clearings/{numbers[0]}", status=404)
    api.delete("/clearings/0", status=404)
    api.delete(f"/clearings/{numbers[-1]}")
    api.delete(f"/read/{ids[1]}")
    assert unread(api) == [ids[1], *ids[-2:]]
    assert api.get("/profile/export")["cleared_post_ids"] == [ids[0], *ids[2:-2]]


def test_an_undo_that_is_sent_again_undoes_no_later_clearing(filed, api):
    first = api.post("/read")["id"]
    api.delete(f"/clearings/{first}")
    api.post("/read")
    api.delete(f"/clearings/{first}")
    assert unread(api) == []


def test_a_late_arrival_with_an_old_date_is_unread(filed, library, api):
    api.post("/read", {"before": time.time()})
    assert list(add(library, [post("cycling", 0, published_at="2020-01-01")]).values()) == unread(
        api
    )


def test_counts_follow_a_post_that_two_sources_gave(filed, library, api, admin, run, tmp_path):
    def counts():
        found = api.get("/unread")
        by_source = {one["id"]: one["unread"] for one in found["sources"]}
        assert all(len(unread(api, source=key)) == size for key, size in by_source.items())
        assert found["folders"] == [{"name": "Home", "unread": len(unread(api, folder="Home"))}]
        return found["total"], found["folders"][0]["unread"], by_source

    assert counts() == (9, 7, {1: 4, 2: 3, 3: 2})
    again = post("baking", 0, published_at="2024-03-01", url="https://baking.example/0")
    run("import", write_lines(tmp_path / "again.jsonl", [again]))
    admin.patch("/sources/4", {"folder": " Home "})
    assert counts() == (9, 7, {1: 4, 2: 3, 3: 2, 4: 1})
    admin.delete("/sources/1", posts=True)
    assert counts() == (6, 4, {2: 3, 3: 2, 4: 1})
    api.put("/dismissed/5")
    api.patch("/preferences", {"muted_outlets": ["space.example"]})
    assert counts() == (3, 3, {2: 2, 4: 1})


def test_clearing_needs_a_session_and_a_post(filed, app, api):
    Api(app).post("/read", status=401)
    api.put("/read/99", status=404)
    api.delete("/read/99", status=404)
