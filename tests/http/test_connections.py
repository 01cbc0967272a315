"""A request that holds two connections at once can wait for ever on a pool that it has drained."""

import pytest
import sqlalchemy as sa

from echochamber.panels.bundle import shipped


@pytest.fixture
def held(app):
    """How many connections were held, each time that one was taken."""
    pool, counts = app.extensions["library"].database.engine.pool, []
    sa.event.listen(pool, "checkout", lambda *_: counts.append(pool.checkedout()))
    return counts


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/posts/2?panels=1&question=Should+rents+be+capped?",
        "/posts/2/panels",
        "/bubble",
        "/unread",
        "/api/v1/map?view=topics",
        "/api/v1/posts/2/panels",
    ],
)
def test_a_request_holds_one_connection_at_a_time(sample, browser, held, address):
    sample.weights.save("malleability", shipped("malleability"))
    browser.submit("/preferences/question", question="Should voting be compulsory?", post_id=1)
    browser.submit("/visits", post_id=1)
    assert browser.client.get(address).status_code == 200
    assert max(held) == 1
