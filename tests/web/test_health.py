import subprocess
import sys

import pytest

from echochamber.services.jobs.worker import Worker
from tests.helpers import eventually


def check(app):
    reply = app.test_client().get("/health")
    assert "Set-Cookie" not in reply.headers
    return reply.status_code, reply.text


@pytest.mark.parametrize("run_jobs", ["true", "false"])
def test_a_working_server_says_only_that(make_app, run_jobs):
    app = make_app(RUN_JOBS=run_jobs)
    assert check(app) == (200, "OK\n")
    assert app.extensions["worker"].is_alive == (run_jobs == "true")


def test_a_private_library_answers_it_too(make_app):
    assert check(make_app(PRIVATE="true")) == (200, "OK\n")


def test_a_process_that_was_forked_after_loading_is_healthy(environment):
    """As under `gunicorn --preload`."""
    environment(RUN_JOBS="true")
    script = """
import os
from echochamber.app import create_app

app = create_app()
if os.fork():
    os.wait()
else:
    print(app.test_client().get("/health").text, flush=True)
os._exit(0)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"OK"


def test_a_monitor_is_not_taken_for_a_reader(app):
    check(app)
    assert not app.extensions["library"].writers_must_share()


def test_it_fails_when_the_database_cannot_be_read(app):
    with app.extensions["library"].database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE changes RENAME TO lost")
    assert check(app) == (503, "The database cannot be read.\n")


def test_it_fails_when_the_worker_has_died(make_app, monkeypatch):
    monkeypatch.setattr(Worker, "run", lambda self: None)
    app = make_app(RUN_JOBS="true")
    eventually(lambda: check(app) == (503, "The background worker has stopped.\n"), seconds=10)
