import pytest

from echochamber.errors import SourceError
from echochamber.sources.fetching import guard
from echochamber.sources.fetching.responses import Limits
from tests.fakes import FakeServer, Reply

LOGIN, HEADER = "me:p%40ss@", "Basic bWU6cEBzcw=="


@pytest.fixture
def server():
    with FakeServer({"/": Reply("hello")}) as fake:
        yield fake


@pytest.fixture
def proxy(monkeypatch):
    with FakeServer({"/": Reply("proxied")}) as fake:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://{LOGIN}127.0.0.1:{fake.port}")
        yield fake


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def test_a_cookie_follows_a_redirect_and_is_no_move(client, server):
    server.script = [redirect("/", 301, **{"Set-Cookie": "seen=1; Path=/"})]
    assert client().get(f"{server.url}/", named=server.url).moved_to is None
    assert server.requests[1].headers["Cookie"] == "seen=1"


def test_a_login_and_cookies_stay_with_their_host(client, server, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda _: True)
    away = redirect(f"http://other.test:{server.port}/", **{"Set-Cookie": "seen=1"})
    server.script = [redirect("/next"), away]
    client().get(server.url, named=f"http://{LOGIN}127.0.0.1:{server.port}/")
    assert [one.headers["Authorization"] for one in server.requests] == [HEADER, HEADER, None]
    assert server.requests[2].headers["Cookie"] is None


def test_a_login_for_https_is_not_sent_over_http(client, server):
    client().get(server.url, named=f"https://{LOGIN}127.0.0.1:{server.port}/")
    assert server.requests[0].headers["Authorization"] is None


def test_a_proxy_is_asked_for_a_host_that_only_it_can_find(client, proxy):
    assert client().get("http://paper.example/?a=1").body == b"proxied"
    [request] = proxy.requests
    assert request.target == "http://paper.example/?a=1"
    assert request.headers["Proxy-Authorization"] == HEADER


def test_https_is_tunnelled(client, proxy):
    proxy.script = [Reply(status=407)]
    with pytest.raises(SourceError, match="the proxy answered 407"):
        client(Limits(attempts=1)).get("https://paper.example/feed?key=1")
    assert proxy.requests[0].target == "paper.example:443"


def test_no_proxy_goes_direct(client, server, proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert client().get(server.url, named=server.url).body == b"hello"


@pytest.mark.parametrize("host", ["127.0.0.1", "innocent.test", "printer", "wiki.internal"])
def test_a_proxy_is_no_way_round_the_guard(client, server, proxy, host):
    with pytest.raises(SourceError, match="private address"):
        client().get(f"http://{host}:{server.port}/")
    assert proxy.requests == []
