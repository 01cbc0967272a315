import random
import re

import pytest

from echochamber.errors import InputError
from echochamber.services.ingest import removal
from echochamber.services.reader import browsing
from echochamber.services.reader.model import Reader
from echochamber.store import changes
from echochamber.store.caches import block_index
from tests.helpers import add, new_reader, unread_of

RECORDS = [
    {"id": "body", "title": "Notes", "text": "The white cat left the house with an otter."},
    {"id": "title", "title": "Otters at the White House", "text": "A long visit. " * 50},
    {
        "id": "comments",
        "title": "Look, 100% in 1984",
        "comments": [{"id": 1, "text": "What a badger"}, {"id": 2, "text": "Sett found"}],
    },
    {"id": "chinese", "text": "政府计划出台新的法律。师生用iPhone手机"},
    {"id": "japanese", "text": "東京でコーヒーを飲むガイド"},
    {"id": "thai", "text": "รัฐบาลประกาศนโยบายใหม่"},
    {"id": "hindi", "text": "भारत सरकार की नीति"},
    {"id": "accents", "text": "Beyoncé’s café in Łódź, by the Straße de l’État"},
    {"id": "code", "title": "C++ and C# on Disney+", "text": "It won't run 🎉"},
    {"id": "letter", "text": "Vitamin C won, 9-11, by 3.5 at https://quoll.example/a #health"},
    {"id": "band", "title": "The Who remember 9/11"},
    {"id": "question", "title": "Who is the drummer?"},
    {"id": "nsfw", "title": "Otter", "nsfw": True},
]
ONE_PHRASE = [
    ("OTTER", ["title", "body"]),
    ('"otter"', ["body"]),
    ('"white house"', ["title"]),
    ("“the who”", ["band"]),
    ("badgers", ["comments"]),
    ('"notes the"', []),
    ('"badger sett"', []),
    ('"in 198"', []),
    ('"hite house"', []),
    ("法律", ["chinese"]),
    ("法", ["chinese"]),
    ("律法", []),
    ("律师", []),
    ("iphone", ["chinese"]),
    ("コーヒー", ["japanese"]),
    ("ｶﾞｲﾄﾞ", ["japanese"]),
    ("カイト", []),
    ("นโยบาย", ["thai"]),
    ("सरकार", ["hindi"]),
    ("सरकर", []),
    ("beyonce", ["accents"]),
    ("CAFE\u0301S", ["accents"]),
    ("lodz", ["accents"]),
    ("strasse", ["accents"]),
    ("etat", ["accents"]),
    ("badger's", ["comments"]),
    ("1984", ["comments"]),
    ("9/11", ["band"]),
    ("3.5", ["letter"]),
    ("%", ["comments"]),
    ("🎉", ["code"]),
    ("C++", ["code"]),
    ("c#", ["code"]),
    ("disney", ["code"]),
    ("won", ["letter"]),
    ("won’t", ["code"]),
    ("quoll", []),
    ("unicorn", []),
]


def found(library, query, **options):
    page = browsing.list_posts(library, Reader(), query=query, **options)
    return [one.external_id for one in page.items]


def unread(library, reader):
    return {one.external_id for one in unread_of(library, reader).items}


def test_search_finds_exactly_these(library):
    add(library, RECORDS)
    cases = [
        *ONE_PHRASE,
        ("otter cat", ["body"]),
        ("cat,otter", ["body"]),
        ('look "in 1984"', ["comments"]),
        ("otter OR' -- NEAR(*", []),
        ("?!", []),
    ]
    assert [(query, found(library, query)) for query, _ in cases] == cases


def test_a_mute_hides_what_search_finds(library):
    add(library, RECORDS)
    everything = unread(library, new_reader(library))
    for typed, expected in [*ONE_PHRASE, ("the who", ["band"]), ("white houses", ["title"])]:
        hidden = everything - unread(library, new_reader(library, muted_words=[typed]))
        assert (typed, hidden) == (typed, set(expected))


def test_a_mute_of_nothing_but_punctuation_is_refused(library):
    with pytest.raises(InputError, match="no word"):
        new_reader(library, muted_words=["?!"])


def test_paging_reaches_every_match_of_a_phrase(library):
    add(library, [{"id": n, "text": f"{('red fox', 'fox red')[n % 2]} {n}"} for n in range(900)])
    pages = [found(library, '"red fox"', limit=100, cursor=at) for at in range(0, 500, 100)]
    assert sorted(int(key) for page in pages for key in page) == list(range(0, 900, 2))


def test_answers_match_a_scan_through_any_run_of_changes(library, monkeypatch):
    for module in (changes, block_index):
        monkeypatch.setattr(module, "BLOCK_SIZE", 8)
    monkeypatch.setattr(block_index, "_LONGEST_CHAIN", 4)
    draw, texts, ids = random.Random(0), {}, {}
    reader = new_reader(library, muted_words=["ash elm", "oak oak"])

    def scan(pattern):
        return {key for key, text in texts.items() if re.search(pattern, text)}

    for _ in range(80):
        key = str(draw.randrange(25))
        if key in texts and draw.random() < 0.4:
            removal.delete_post(library, ids[key])
            del texts[key]
        else:
            texts[key] = " ".join([*draw.choices(["ash", "elm", "oak", "yew"], k=6), key])
            ids |= add(library, [{"id": key, "text": texts[key]}])
        if draw.random() < 0.6:
            assert set(found(library, '"elm oak" yew', limit=99)) == scan("elm oak") & scan("yew")
        if draw.random() < 0.4:
            assert unread(library, reader) == texts.keys() - scan("ash elm|oak oak")


def test_a_library_whose_posts_are_all_deleted_finds_nothing(library):
    [post_id] = add(library, RECORDS[:1]).values()
    removal.delete_post(library, post_id)
    assert found(library, "otter") == []
    assert unread(library, new_reader(library, muted_words=["otter"])) == set()
    with library.database.read() as connection:
        word_ids = library.vocabulary.ids(connection, ["otter"])
        assert not len(library.word_index.uses(connection, word_ids)[0].post_ids)
