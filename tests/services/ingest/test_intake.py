import pytest

from echochamber.services.ingest import importing, removal, subscriptions
from echochamber.services.lenses import fitting
from echochamber.services.reader import browsing, visiting
from echochamber.services.reader.model import Reader
from tests.helpers import add, new_reader, post, posts
from tests.services.ingest.stored import stored, titles

URL = "https://paper.example/2026/rent-cap"


def test_importing_again_changes_nothing(load):
    load("a.jsonl", *posts(2))
    tally = load("a.jsonl", *posts(2))
    assert (tally.new, tally.updated, tally.unchanged) == (0, 0, 8)


def test_an_edit_updates_in_place_and_keeps_visits(library, load):
    load("a.jsonl", {"id": 1, "title": "Before", "text": "The vote"})
    reader = new_reader(library, 1)
    load("a.jsonl", {"id": 1, "title": "After", "text": "The vote"})
    assert (
        [visit["title"] for visit in visiting.history(library, reader)]
        == titles(library)
        == ["After"]
    )


def test_two_files_of_one_name_that_both_number_from_one_stay_apart(library, load):
    load("x/posts.jsonl", {"id": 1, "title": "First"})
    load("y/posts.jsonl", {"id": 1, "title": "Second"})
    assert titles(library) == ["First", "Second"]


def test_a_moved_file_adds_nothing(library, load):
    load("a.jsonl", *posts(1), {"text": "No id and no address"})
    assert load("b.jsonl", *posts(1), {"text": "No id and no address"}).new == 0


def test_one_article_through_two_sources_is_one_post(library, load):
    load("a.jsonl", {"id": "a", "title": "Rent cap passes", "url": URL})
    load(
        "b.jsonl",
        {"id": "b", "title": "Cap is law", "url": URL.replace("https", "http") + "?utm_source=x"},
    )
    assert titles(library) == ["Rent cap passes"]
    assert browsing.list_posts(library, Reader(), external_id="a").total == 1


def test_another_sources_teaser_takes_nothing_away(library, load):
    whole = post("rent", 1, url=URL, leaning="left", comments=[{"id": 1, "text": "Unheardof"}])
    load("a.jsonl", whole)
    load("b.jsonl", {"title": "Brandnew headline", "text": whole["text"][:50] + "…", "url": URL})
    [(kept, content)] = stored(library)
    assert (kept.leaning, content.text, len(content.comments)) == (-1, whole["text"], 1)
    assert browsing.list_posts(library, Reader(), query="unheardof brandnew").total == 1


@pytest.mark.parametrize("shared", [{"id": 7}, {"url": URL}, {"url": "https://paper.example/"}])
def test_different_records_that_share_an_id_or_link_stay_distinct_and_stable(library, load, shared):
    records = [{"title": f"Story {name}", "text": f"About {name}"} | shared for name in "abc"]
    load("a.jsonl", *records)
    assert load("a.jsonl", *records).unchanged == 3
    assert titles(library) == ["Story a", "Story b", "Story c"]


def test_the_same_words_from_two_people_are_two_posts(load):
    assert (
        load("a.jsonl", {"text": "Agreed", "author": "u1"}, {"text": "Agreed", "author": "u2"}).new
        == 2
    )


def test_a_bad_record_is_reported_by_line_and_the_rest_are_kept(load):
    tally = load("a.jsonl", post("rent", 1), {"id": 2}, post("rent", 3))
    assert (tally.new, tally.skipped) == (2, 1)
    assert tally.problems == ["line 2: a post needs a title or a text"]


def test_gold_fields_are_never_stored(library, load):
    load("a.jsonl", post("rent", 1, gold_leaning="left", section="city"))
    [(kept, content)] = stored(library)
    assert (kept.leaning, content.metadata) == (None, {"section": "city"})


@pytest.mark.parametrize("order", [("posts", "comments"), ("comments", "posts")])
def test_reddit_comments_join_their_posts_in_either_order(library, load, order):
    load("other.jsonl", {"id": "abc", "title": "Same id, not from Reddit"})
    files = {
        "posts": {"id": "abc", "title": "A thread", "selftext": "", "subreddit": "ask"},
        "comments": {"id": "c1", "link_id": "t3_abc", "parent_id": "t3_abc", "body": "Zebras"},
    }
    for name in (*order, *order):
        assert load(f"{name}.jsonl", files[name]).error is None
    assert [len(content.comments) for _, content in stored(library)] == [0, 1]
    assert browsing.list_posts(library, Reader(), query="zebras").total == 1


def test_the_sample_is_deleted_with_its_lens(sample):
    add(sample, [post("rent", 1)])
    assert (len(stored(sample)), fitting.every_lens(sample)) == (1, {})
    assert importing.load_sample(sample) is None


def test_a_file_with_no_usable_post_leaves_the_sample(sample, load):
    assert load("a.jsonl", {"title": ""}).error
    assert importing.holds_sample(sample)


def test_a_writer_that_shares_the_database_stores_the_same(library, load):
    library.note_in_use()
    assert load("a.jsonl", *posts(10)).new == len(stored(library)) == 40


@pytest.mark.parametrize("ids", [(1, 2), (1, 1), (None, None)])
def test_records_with_one_title_and_different_texts_are_all_kept(library, load, ids):
    link = {} if ids == (1, 1) else {"url": URL}
    records = [
        {"id": key, "title": "Letters", "text": text} | link
        for key, text in zip(ids, "ab", strict=True)
    ]
    assert load("a.jsonl", *records).new == load("a.jsonl", *records).unchanged == 2


def test_one_message_from_two_outlets_is_two_posts(load):
    assert (
        load(
            "a.jsonl",
            *({"id": name, "text": "Read this", "url": URL, "outlet": name} for name in "ab"),
        ).new
        == 2
    )


def test_a_file_name_used_again_for_other_articles_overwrites_nothing(library, load):
    load("export.jsonl", {"id": 1, "title": "Cats", "url": "https://a.example/cats"})
    for _ in range(2):
        load("export.jsonl", {"id": 1, "title": "War", "url": "https://b.example/war"})
    assert titles(library) == ["Cats", "War"]


def test_an_edited_teaser_keeps_what_a_later_source_added(library, load):
    load("a.jsonl", {"title": "Old", "text": "Teaser", "url": URL})
    load("b.jsonl", whole := post("rent", 1, url=URL, title="Old"))
    load("a.jsonl", {"title": "New", "text": "Teaser", "url": URL})
    assert [(one.title, content.text) for one, content in stored(library)] == [
        ("New", whole["text"])
    ]


def test_a_site_has_the_last_word_on_its_articles_and_ids(library, load):
    load("archive.jsonl", post("rent", 1, url=URL))
    add(
        library,
        [
            {"id": "a", "text": "Withdrawn", "url": URL},
            {"id": "b", "text": "Draft"},
            {"id": "b", "text": "Final"},
        ],
    )
    assert [content.text for _, content in stored(library)] == ["Withdrawn", "Final"]


def test_a_sources_side_covers_posts_that_another_brought_first(library, load, ids):
    load("b.jsonl", post("rent", 0))
    subscriptions.change(library, "b.jsonl", leaning=1.0)
    assert browsing.standing(library, Reader(), ids["rent-0"])[1].label == "right"


def test_deleting_a_source_keeps_shared_posts_and_visits(library, load):
    load("bad.jsonl", {"title": "Mistake"}, {"title": "Shared", "url": URL})
    load("good.jsonl", {"title": "Shared", "url": URL})
    reader = new_reader(library, 1)
    assert removal.delete_source(library, "bad.jsonl") == 1
    assert (titles(library), visiting.history(library, reader)[0]["title"]) == (
        ["Shared"],
        "Mistake",
    )
    assert load("bad.jsonl", {"title": "Mistake"}).new == 1
