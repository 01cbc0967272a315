"""Loopback stand-ins for the outside services. Each is a context manager with a `url`."""

from tests.fakes.feeds import FakeSite, atom, channel, rss
from tests.fakes.hackernews import FakeHackerNews
from tests.fakes.imgur import FakeImgur
from tests.fakes.lemmy import FakeLemmy
from tests.fakes.server import FakeServer, Reply

__all__ = [
    "FakeHackerNews",
    "FakeImgur",
    "FakeLemmy",
    "FakeServer",
    "FakeSite",
    "Reply",
    "atom",
    "channel",
    "rss",
]
