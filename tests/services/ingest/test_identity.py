"""The rules of docs/identity.md, one case at a time."""

import pytest

from echochamber.errors import InputError
from echochamber.services.ingest import importing, pulling, removal, subscriptions
from echochamber.services.ingest.intake import Intake
from echochamber.services.jobs import upkeep
from echochamber.services.reader import browsing, visiting
from echochamber.services.reader.model import Reader
from echochamber.sources.records import PostRecord
from tests.fakes import FakeSite, rss
from tests.helpers import add, new_reader
from tests.services.ingest.stored import stored, titles

URL = "https://paper.example/2026/rent-cap"
TEXT = "The council voted seven to four on Tuesday to cap yearly rent rises at three percent."
ARTICLE = {"title": "Council caps rents", "text": TEXT, "url": URL}
COMMENTARY = {
    "title": "A cap that will backfire",
    "text": "Builders will go elsewhere.",
    "url": URL,
}


def wordings(library):
    return [(one.title, content.text) for one, content in stored(library)]


def test_another_title_and_text_on_the_same_link_is_another_post(library, load):
    load("paper.jsonl", ARTICLE)
    load("blog.jsonl", COMMENTARY)
    assert titles(library) == [ARTICLE["title"], COMMENTARY["title"]]


@pytest.mark.parametrize(
    "copy",
    [
        {"title": "Council Caps Rents | The Paper", "text": "A short summary."},
        {"title": "Rents capped", "text": "The council voted seven to four on Tue… Read more"},
        {"title": "Rents capped", "text": TEXT.replace("four", "five")},
        {"title": "Seen on the web", "text": ""},
    ],
)
def test_a_second_source_changes_nothing_and_loses_nothing(library, load, copy):
    load("paper.jsonl", ARTICLE)
    load("other.jsonl", copy | {"url": URL, "author": "wren"})
    [(post, content)] = stored(library)
    assert (post.title, content.text, post.author) == (ARTICLE["title"], TEXT, "wren")
    assert copy["title"] in content.other_wordings


@pytest.mark.parametrize("removed", [0, 1])
def test_removal_leaves_exactly_what_the_other_source_gave(library, load, removed):
    records = [
        ARTICLE | {"text": "A teaser.", "leaning": "left", "section": "city", "question": "Cap?"},
        ARTICLE | {"author": "wren", "comments": [{"id": 1, "text": "Good."}], "desk": "news"},
    ]
    for number, record in enumerate(records):
        load(f"{number}.jsonl", record)
    assert wordings(library) == [(ARTICLE["title"], TEXT)]
    assert removal.delete_source(library, f"{removed}.jsonl") == 0
    [(post, content)] = stored(library)
    found = (
        content.text,
        post.leaning,
        post.question,
        post.author,
        post.comment_count,
        content.metadata,
    )
    assert (
        found
        == [
            (TEXT, None, None, "wren", 1, {"desk": "news"}),
            ("A teaser.", -1, "Cap?", None, 0, {"section": "city"}),
        ][removed]
    )
    assert (post.id, content.other_wordings) == (1, [])


@pytest.mark.parametrize("field", ["question", "label"])
@pytest.mark.parametrize("shared", [{}, {"id": 1}, {"url": URL}])
def test_rows_with_one_text_and_other_fields_are_all_kept(library, load, field, shared):
    rows = [{"text": "It saves lives.", field: f"Value {n}"} | shared for n in range(30)]
    assert load("a.jsonl", *rows, rows[0]).new == 30
    assert load("a.jsonl", *rows[::-1]).unchanged == 30


def test_the_same_text_with_other_fields_in_another_file_is_kept_too(load):
    load("a.jsonl", {"text": "It saves lives.", "label": "pro"})
    assert load("b.jsonl", {"text": "It saves lives.", "label": "con"}).new == 1
    assert load("a.jsonl", {"text": "It saves lives.", "label": "none"}).new == 1


def test_a_column_added_to_a_file_makes_no_new_posts(library, load):
    rows = [{"text": "It saves lives.", "label": n} for n in range(30)]
    load("a.jsonl", *rows)
    assert load("a.jsonl", *(row | {"topic": "health"} for row in rows)).updated == 30


def test_the_real_rows_of_perspectrum_are_all_kept(library, shared_data):
    tally = importing.import_file(library, shared_data / "stance/perspectrum.jsonl.xz", {})
    assert (tally.new, tally.updated) == (10_185, 0)


ROW = {"id": 1, "title": "Council caps rents", "text": TEXT, "date": "2026-01-05", "author": "wren"}


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Ferry strike ends", "text": "Crews are back at work."},
        {"title": "Ferry strike ends", "text": "Crews are back at work.", "date": "2026-02-05"},
        {"text": "This month they did it again.", "date": "2026-02-05"},
    ],
)
def test_next_months_export_overwrites_nothing(library, load, changes):
    load("export.jsonl", ROW)
    assert load("export.jsonl", ROW | changes).new == 1
    assert load("export.jsonl", ROW).unchanged == 1
    assert wordings(library)[0] == (ROW["title"], TEXT)


@pytest.mark.parametrize(
    ("row", "changes"),
    [
        (ROW, {"title": "Rents are capped"}),
        (ROW, {"text": "Withdrawn."}),
        (ROW, {"date": "2026-01-06", "likes": 3}),
        ({"id": 1, "text": TEXT}, {"text": TEXT.replace("seven", "eight")}),
        (
            {"id": 1, "text": TEXT},
            {"text": f"{TEXT} Update: the mayor has signed it, and landlords will sue."},
        ),
        (ROW | {"url": URL}, {"title": "Correction", "text": "Withdrawn.", "date": "2026-02-01"}),
        (ARTICLE, {"text": "Withdrawn."}),
    ],
)
def test_an_edit_is_still_an_edit(library, load, row, changes):
    load("export.jsonl", row)
    assert load("export.jsonl", row | changes).updated == 1
    assert [content.text for _, content in stored(library)] == [(row | changes)["text"]]


def test_a_site_does_not_overwrite_a_feed_that_links_to_it(library):
    item = {"title": COMMENTARY["title"], "description": COMMENTARY["text"], "link": URL}
    with FakeSite({"/feed": rss(item)}) as site:
        pulling.pull(library, f"{site.url}/feed")
    add(library, [ARTICLE | {"id": "a"}])
    assert titles(library) == [COMMENTARY["title"], ARTICLE["title"]]


def test_a_source_that_is_deleted_during_its_pull_stays_gone(library):
    first = subscriptions.subscribe(library, "https://first.example/feed")
    intake = Intake(library, first.spec, pulled=first)
    intake.add([PostRecord("Early")])
    removal.delete_source(library, str(first.id))
    second = subscriptions.subscribe(library, "https://second.example/feed")
    with pytest.raises(InputError, match="removed"):
        intake.add([PostRecord("Late")])
    assert (titles(library), second.id) == ([], first.id + 1)


def test_a_saved_post_outlives_its_source_until_it_is_unsaved(library, load):
    load("a.jsonl", ARTICLE, {"title": "Unsaved"})
    reader = new_reader(library)
    visiting.mark(library, reader, 1, "saved", on=True)
    assert removal.delete_source(library, "a.jsonl") == 1
    upkeep.clear_out(library)
    assert [post.id for post in browsing.marked(library, reader, "saved")] == [1]
    assert wordings(library) == [(ARTICLE["title"], TEXT)]
    visiting.mark(library, reader, 1, "saved", on=False)
    upkeep.clear_out(library)
    assert browsing.list_posts(library, Reader()).total == 0


def test_a_saved_post_rejoins_its_source_when_that_comes_back(library, load):
    load("a.jsonl", ARTICLE)
    visiting.mark(library, new_reader(library), 1, "saved", on=True)
    removal.delete_source(library, "a.jsonl")
    assert load("a.jsonl", ARTICLE | {"text": "Corrected."}).new == 0
    assert wordings(library) == [(ARTICLE["title"], "Corrected.")]
    assert [entry.name for entry in subscriptions.listed(library)] == ["a.jsonl"]
