import pytest

from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.remote.registry import SourceSettings, open_source
from tests.sources.pulling import Pull, loopback_only


@pytest.fixture
def sleeps():
    return []


@pytest.fixture
def client(sleeps):
    """Makes clients that note their waits in `sleeps`, and can reach nothing but loopback."""

    def make(limits=None):
        return HttpClient(limits, resolve=loopback_only, sleep=sleeps.append)

    return make


@pytest.fixture
def pull(client):
    def run(spec, limit=None, state=None, *, full_text=False, **settings):
        source = open_source(spec, client(), SourceSettings(**settings), full_text=full_text)
        return Pull.of(source, limit, state or {})

    return run


@pytest.fixture(scope="session")
def payloads(shared_data):
    return shared_data / "payloads"
