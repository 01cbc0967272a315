import os
from contextlib import closing

from echochamber.config import load_settings
from echochamber.services.library import Library
from echochamber.services.reader import visiting
from tests.fakes import FakeSite, rss
from tests.helpers import ADMIN_TOKEN, Api, eventually, new_reader, post, posts, running, serving


def test_two_servers_and_a_worker_share_one_postgresql(environment, postgres_url, run, tmp_path):
    environment(DATABASE_URL=postgres_url, RUN_JOBS="true")

    def machine(name):
        return os.environ | {"ECHOCHAMBER_DATA_DIR": str(tmp_path / name)}

    feeds = {f"/{n}": rss({"title": f"Story {n}", "link": f"/story/{n}"}) for n in range(5)}
    with (
        running("worker", env=machine("worker")),
        serving(machine("one")) as one,
        serving(machine("two")) as two,
        FakeSite(feeds) as site,
    ):
        Api(one, ADMIN_TOKEN).post("/posts", {"items": posts()})
        here = Api(one).with_new_session()
        there = Api(two, here.token)
        here.post("/visits", {"post_id": 1})
        assert there.get("/scores") == here.get("/scores")

        Api(two, ADMIN_TOKEN).post("/posts", {"items": [post("space", 50)]})
        assert "space-50" in [
            item["external_id"] for item in here.get("/scores", limit=100)["items"]
        ]

        Api(one, ADMIN_TOKEN).post("/lenses", {"axes": 2})
        assert len(there.get("/profile")["centroid"]) == 2

        run("sources", "add", *(site.url + path for path in feeds))
        jobs = Api(two, ADMIN_TOKEN)
        eventually(
            lambda: (
                [job["status"] for job in jobs.get("/jobs")["items"] if job["kind"] == "pull"]
                == ["done"] * 5
            )
        )
        assert sorted(site.paths) == sorted(feeds)


def test_a_sqlite_library_moves_to_postgresql(environment, postgres_url, run, tmp_path):
    environment(DATABASE_URL="")
    run("demo")
    with closing(Library(load_settings())) as old:
        reader = new_reader(old, 1, 2)
        expected = visiting.export(old, reader)
    run("backup", tmp_path / "backup.db")
    environment(DATABASE_URL=postgres_url)
    run("restore", tmp_path / "backup.db")
    with closing(Library(load_settings())) as new:
        assert visiting.export(new, reader) == expected
        assert new_reader(new, 3).id == reader.id + 1
