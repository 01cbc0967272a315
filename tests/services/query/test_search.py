import pytest

from echochamber.services.reader import browsing
from echochamber.services.reader.model import Reader
from tests.helpers import add

RECORDS = [
    {"id": "body", "title": "Notes", "text": "The white cat left the house with an otter."},
    {"id": "title", "title": "Otters at the White House", "text": "A long visit. " * 50},
    {
        "id": "comment",
        "title": "Look, 100% in 1984",
        "comments": [{"id": 1, "text": "What a badger"}],
    },
    {"id": "chinese", "text": "政府计划出台新的法律"},
    {"id": "hindi", "text": "भारत सरकार की नीति"},
    {"id": "nsfw", "title": "Otter", "nsfw": True},
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("OTTER", ["title", "body"]),
        ("otter cat", ["body"]),
        ('"white house"', ["title"]),
        ("badgers", ["comment"]),
        ("法律", ["chinese"]),
        ("सरकार", ["hindi"]),
        ("1984", ["comment"]),
        ("%", ["comment"]),
        ("otter OR' -- NEAR(*", []),
        ("unicorn", []),
        ("look 1984", ["comment"]),
        ('"in 198"', []),
        ('"hite house"', []),
    ],
)
def test_search(library, query, expected):
    add(library, RECORDS)
    page = browsing.list_posts(library, Reader(), query=query)
    assert [one.external_id for one in page.items] == expected
    assert page.total == len(expected)
