import pytest

from echochamber.services.ingest import pulling, subscriptions
from tests.fakes import FakeSite, rss
from tests.greader.feed_app import FeedApp
from tests.helpers import post

FOLDERS = {"baking": "Home & garden", "rent": "Home & garden", "space": None}


@pytest.fixture
def site():
    def item(topic, number):
        record = post(topic, number)
        return {
            "title": record["title"],
            "description": record["text"],
            "link": f"https://{topic}.example/{number}",
            "pubDate": f"2020-01-0{number + 1}T00:00:00Z",
        }

    feeds = {
        f"/{topic}": rss(*(item(topic, number) for number in range(4)), title=topic.title())
        for topic in (*FOLDERS, "cycling")
    }
    with FakeSite(feeds) as running:
        yield running


@pytest.fixture
def followed(library, site):
    """Feeds 1 to 3, of four posts each."""
    for topic, folder in FOLDERS.items():
        pulling.refresh(
            library, subscriptions.subscribe(library, f"{site.url}/{topic}", folder=folder)
        )
    return library


@pytest.fixture
def phone(api):
    return FeedApp(api)


@pytest.fixture
def admins_phone(admin):
    return FeedApp(admin)
