import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from echochamber.errors import SourceError
from echochamber.sources.fetching import guard
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.fetching.guard import addresses_of, is_public
from echochamber.sources.fetching.responses import Limits
from tests.fakes import FakeServer, Reply


class Drip:
    """Sends its opening, and then a byte at a time for as long as anyone listens."""

    def __init__(self, opening):
        self.opening = opening

    def send(self, handler):
        handler.wfile.write(self.opening)
        while True:
            handler.wfile.write(b"x")
            time.sleep(0.01)


@pytest.fixture
def server():
    with FakeServer({"/": Reply("hello")}) as fake:
        yield fake


@pytest.fixture
def other():
    with FakeServer({"/": Reply("private")}) as fake:
        yield fake


@pytest.fixture
def get(client, server):
    return lambda limits=None, **more: client(limits).get(server.url, named=server.url, **more)


def redirect(location):
    return Reply(status=302, headers={"Location": location})


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.1", "100.64.0.1", "169.254.1.1", "0.0.0.0", "224.0.0.1", "::1"),
        *("fd00::1", "fe80::1", "fec0::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"),
        "::7f00:1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "2a00::1", "64:ff9b::b00:1"])
def test_addresses_that_are_public(address):
    assert is_public(address)


def test_one_private_address_among_public_ones_is_enough_to_refuse():
    with pytest.raises(SourceError, match="private"):
        addresses_of("a.test", lambda _: ["11.0.0.1", "127.0.0.1"], may_be_private=False)


def test_a_private_host_that_the_admin_named_is_fetched(get):
    assert get().body == b"hello"


@pytest.mark.parametrize("host", ["127.0.0.1", "innocent.test"])
def test_a_private_host_that_nobody_named_is_never_dialled(client, server, host):
    with pytest.raises(SourceError, match="private address"):
        client().get(f"http://{host}:{server.port}/")
    assert server.requests == []


def test_a_redirect_cannot_lead_to_another_private_server(get, server, other):
    server.script = [redirect(other.url)]
    with pytest.raises(SourceError, match="private address"):
        get()
    assert other.requests == []


def test_a_name_is_looked_up_once_and_that_address_is_dialled(server):
    answers = [["127.0.0.1"]]
    url = f"http://once.test:{server.port}/"
    assert HttpClient(resolve=lambda _: answers.pop()).get(url, named=url).status == 200
    assert server.requests[0].headers["Host"] == f"once.test:{server.port}"


def test_a_key_does_not_follow_a_redirect_to_another_server(get, server, other, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda _: True)
    server.script = [redirect(other.url)]
    get(headers={"Authorization": "secret"})
    assert "Authorization" not in other.requests[0].headers


def test_a_relative_redirect_is_followed(get, server):
    server.script = [redirect("/moved")]
    server.routes["/moved"] = Reply("here")
    assert get().url == f"{server.url}/moved"


def test_a_redirect_to_another_scheme_is_refused(get, server):
    server.script = [redirect(f"ftp://127.0.0.1:{server.port}/")]
    with pytest.raises(SourceError, match=r"only http\(s\)"):
        get()


def test_a_redirect_loop_ends(get, server):
    server.routes["/"] = redirect("/")
    with pytest.raises(SourceError, match="redirects more than 5 times"):
        get()


def test_a_compressed_reply_is_unpacked(get, server):
    server.script = [Reply(gzip.compress(b"hello"), headers={"Content-Encoding": "gzip"})]
    assert get().body == b"hello"


def test_the_size_cap_counts_unpacked_bytes(get, server):
    server.script = [Reply(gzip.compress(bytes(2_000_000)), headers={"Content-Encoding": "gzip"})]
    with pytest.raises(SourceError, match="more than 100,000 bytes"):
        get(Limits(most_bytes=100_000))


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_dripping_reply_is_cut_off(get, server, opening):
    server.script = [Drip(opening)]
    with pytest.raises(SourceError, match="took too long"):
        get(Limits(total_seconds=0.1))


def test_passing_faults_are_retried_after_longer_and_longer_waits(get, server, sleeps):
    server.script = [Reply(status=503), Reply("cut", headers={"Content-Length": 100})]
    assert get().body == b"hello"
    assert sleeps == [0.5, 1.5]


def test_a_lasting_fault_is_reported(get, server):
    server.routes["/"] = Reply(status=502)
    with pytest.raises(SourceError, match=r"answered 502 \(Bad Gateway\)"):
        get()


def test_a_short_retry_after_is_waited_out(get, server, sleeps):
    server.script = [Reply(status=429, headers={"Retry-After": 20})]
    assert get().status == 200
    assert 10 < sleeps[0] <= 20


@pytest.mark.parametrize("spell", [str, lambda wait: formatdate(time.time() + wait, usegmt=True)])
def test_a_long_retry_after_is_passed_on(get, server, spell):
    server.script = [Reply(status=503, headers={"Retry-After": spell(3_600)})]
    with pytest.raises(SourceError, match="try again in 60 min") as caught:
        get()
    assert caught.value.retry_after == pytest.approx(3_600, rel=0.1)
    assert len(server.requests) == 1


@pytest.mark.parametrize("origin", [lambda: 0, time.time])
def test_no_request_is_sent_once_the_quota_is_used_up(client, server, origin):
    quota = {"X-RateLimit-UserRemaining": 0, "X-RateLimit-UserReset": int(origin()) + 600}
    server.script = [Reply("last", headers=quota)]
    http = client()
    assert http.get(server.url, named=server.url).body == b"last"
    with pytest.raises(SourceError, match="try again in 10 min"):
        http.get(server.url, named=server.url)
    assert len(server.requests) == 1


def test_requests_to_a_host_are_spaced_out(client, server, sleeps):
    http, url = client(Limits(interval=100)), f"http://site.test:{server.port}/"
    for _ in range(3):
        http.get(url, named=url)
    assert sleeps == pytest.approx([100, 200], rel=0.2)


def test_only_a_few_requests_run_at_once(client, server):
    pairs, running, most = threading.Barrier(2), [], []

    class Counted(Reply):
        def send(self, handler):
            running.append(self)
            pairs.wait(10)
            most.append(len(running))
            running.pop()
            super().send(handler)

    server.routes["/"] = Counted()
    http = client(Limits(at_once=2))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda url: http.get(url, named=url), [server.url] * 8))
    assert max(most) == 2


def test_an_unknown_host_is_named(client):
    with pytest.raises(SourceError, match=r"nowhere\.invalid was not found"):
        client().get("https://nowhere.invalid/?token=secret")
