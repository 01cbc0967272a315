"""What a library holds."""

from echochamber.services.reader import browsing
from echochamber.services.reader.model import Reader


def stored(library):
    listed = browsing.list_posts(library, Reader(), limit=1000).items
    return [browsing.open_post(library, one.id) for one in listed]


def titles(library):
    return [one.title for one, _ in stored(library)]
