import threading
import time
from dataclasses import replace

import pytest

from echochamber.services.ingest import pulling, removal, subscriptions
from echochamber.services.jobs import kinds, upkeep
from echochamber.services.jobs.worker import Worker
from echochamber.services.lenses import fitting
from echochamber.services.map.drawing import readers_map
from echochamber.services.reader import browsing, preferences, sessions, visiting
from echochamber.services.reader.model import Reader
from echochamber.services.reader.unread import Scope, read_state
from echochamber.services.reader.unread_pages import unread_page
from echochamber.store import jobs as stored_jobs
from tests.fakes import FakeServer, FakeSite, Reply, rss
from tests.helpers import add, eventually, new_reader, post, posts

LONG_AGO = "Mon, 01 Jan 2018 00:00:00 GMT"


def feed(*numbers, **fields):
    return rss(
        *(
            {
                "title": f"Story {n}",
                "link": f"https://paper.example/{n}",
                "description": f"Text {n}",
            }
            | fields
            for n in numbers
        )
    )


def total(library):
    return browsing.list_posts(library, Reader()).total


def source(library, number=0):
    return subscriptions.listed(library)[number].source


@pytest.fixture
def later(monkeypatch):
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


def test_saved_sources_refresh_when_due_and_not_before(library, later):
    with FakeSite({"/feed": feed(1)}) as site:
        subscriptions.subscribe(library, f"{site.url}/feed")
        assert not site.requests
        Worker(library).run_until_idle()
        site.pages["/feed"] = feed(1, 2)
        Worker(library).run_until_idle()
        assert (total(library), source(library).title) == (1, "The Daily Example")
        later(31 * 60)
        Worker(library).run_until_idle()
        assert total(library) == 2


def test_a_failing_source_backs_off_and_recovers(library):
    with FakeSite() as site:
        subscriptions.subscribe(library, f"{site.url}/feed")
        waits = []
        for _ in range(2):
            assert "404" in pulling.refresh(library, source(library)).error
            waits.append(round((source(library).due_at - time.time()) / 60))
        assert waits == [60, 120]
        site.pages["/feed"] = feed(1)
        pulling.refresh(library, source(library))
        assert (source(library).error, source(library).failures) == (None, 0)


def test_a_slow_source_does_not_hold_up_another(library):
    release = threading.Event()

    class Slow(FakeServer):
        def answer(self, request):
            release.wait(60)
            return Reply(feed(9))

    worker = Worker(library)
    with Slow() as slow, FakeSite({"/feed": feed(1)}) as quick:
        subscriptions.subscribe(library, f"{slow.url}/feed")
        subscriptions.subscribe(library, f"{quick.url}/feed")
        assert eventually(lambda: worker.tick() and total(library)) == 1
        release.set()
        worker.run_until_idle()
    assert total(library) == 2


def test_an_edited_item_with_a_flipped_id_stays_one_read_post(library):
    with FakeSite({"/feed": feed(1, guid="http://paper.example/?p=1")}) as site:
        pulling.pull(library, f"{site.url}/feed")
        reader = new_reader(library, 1)
        site.pages["/feed"] = feed(1, guid="https://paper.example/?p=1", title="Edited")
        pulling.pull(library, f"{site.url}/feed")
    assert (total(library), visiting.history(library, reader)[0]["title"]) == (1, "Edited")


def test_a_job_is_claimed_once_until_its_lease_lapses(library, later):
    kinds.request_refit(library, "default")
    kinds.request_refit(library, "default")
    with library.database.write() as connection:
        [job] = stored_jobs.claimable(connection)
        first = stored_jobs.claim(connection, job)
        assert stored_jobs.claim(connection, job) is None
        later(stored_jobs.LEASE_SECONDS + 1)
        assert stored_jobs.claim(connection, *stored_jobs.claimable(connection)).attempt == 2
        assert not stored_jobs.finish(connection, first, "done", "")


def test_the_worker_fits_a_lens_once_posts_have_settled(library, later):
    add(library, posts())
    later(10)
    Worker(library).run_until_idle()
    assert fitting.every_lens(library)["default"].fitted_posts == 32


def test_a_failed_automatic_fit_is_not_retried_at_once(library, later):
    add(library, [{"id": n, "title": "the"} for n in range(3)])
    later(10)
    for _ in range(2):
        Worker(library).run_until_idle()
    assert [job.status for job in kinds.recent_jobs(library) if job.kind == "fit"] == ["failed"]


def test_the_topics_view_is_laid_out_in_the_background(library, ids):
    reader = new_reader(library, ids["rent-0"], map_view="topics")
    assert readers_map(library, reader)["pending"]
    Worker(library).run_until_idle()
    drawn = readers_map(library, reader)
    assert (drawn["view"], drawn["pending"], len(drawn["trail"]["x"])) == ("topics", False, 1)


def test_old_posts_expire_only_if_asked_and_never_when_read_saved_or_imported(library):
    add(library, [post("rent", 1, published_at="2018-01-01")])
    with FakeSite({"/feed": feed(2, 3, 4, pubDate=LONG_AGO)}) as site:
        pulling.pull(library, f"{site.url}/feed")
        visiting.mark(library, new_reader(library, 2), 3, "saved", on=True)
        assert upkeep.expire_posts(library) == 0
        library.settings = replace(library.settings, expire_after_days=30)
        assert upkeep.expire_posts(library) == 1
        site.pages["/feed"] = feed(2, 3, 4, 5, pubDate=LONG_AGO)
        assert pulling.pull(library, f"{site.url}/feed").new == 1


def test_only_idle_empty_sessions_expire(library, ids, later):
    tokens = [sessions.create_session(library) for _ in range(3)]
    visiting.visit(library, sessions.by_token(library, tokens[1]), ids["rent-0"])
    preferences.set_preferences(
        library, sessions.by_token(library, tokens[2]), muted_words=["royal"]
    )
    later((upkeep.IDLE_SESSION_DAYS + 1) * 86_400)
    upkeep.clear_out(library)
    assert [sessions.by_token(library, token) is not None for token in tokens] == [
        False,
        True,
        True,
    ]


def test_undated_items_keep_their_feeds_order(library):
    with FakeSite({"/feed": feed(3, 2, 1)}) as site:
        pulling.pull(library, f"{site.url}/feed")
    with read_state(library, Reader()) as state:
        listed = unread_page(state, Scope(), 10).items
    assert [one.title for one in listed] == ["Story 3", "Story 2", "Story 1"]


def test_a_deleted_post_stays_away_while_its_feed_lists_it(library):
    with FakeSite({"/feed": feed(1)}) as site:
        pulling.pull(library, f"{site.url}/feed")
        removal.delete_post(library, 1)
        site.pages["/feed"] = feed(1, title="Edited")
        assert pulling.pull(library, f"{site.url}/feed").new == total(library) == 0


def test_a_feeds_key_never_reaches_the_log(library, caplog):
    with FakeSite() as site:
        subscriptions.subscribe(library, f"{site.url}/gone?key=private")
        Worker(library).run_until_idle()
    assert "failed" in caplog.text
    assert "private" not in caplog.text


def test_a_lens_can_be_fitted_for_a_readers_languages(library, ids):
    kinds.request_language_lens(library, ["en", "de"])
    Worker(library).run_until_idle()
    assert fitting.every_lens(library)["de+en"].languages == ["de", "en"]
