from dataclasses import asdict
from datetime import UTC, datetime

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.fields import FIELDS, parse_record
from echochamber.sources.records import PostRecord
from echochamber.sources.values import LONGEST_TEXT
from echochamber.text.comments import Comment


def post(**fields):
    return parse_record({"title": "A title", **fields})


def parents(comments):
    return [(comment.id, comment.parent_id) for comment in post(comments=comments).comments]


def test_synonyms_in_any_case_fill_the_record():
    fields = {"ID": 7.0, "Headline": " A\ntitle", "Body": "Words", "Link": "http://www.a.example/x"}
    assert parse_record(fields | {"Published At": "2026-01-02", "Leaning": "Left"}) == PostRecord(
        title="A title",
        text="Words",
        external_id="7",
        url="http://www.a.example/x",
        outlet="a.example",
        published_at=datetime(2026, 1, 2, tzinfo=UTC),
        leaning=-1.0,
    )


def test_the_preferred_name_wins_and_the_other_is_kept():
    record = post(summary="Short", text="Long")
    assert (record.text, record.metadata) == ("Long", {"summary": "Short"})


def test_an_empty_field_gives_way_to_its_synonym():
    assert post(text="", body="Words").text == "Words"


def test_answer_keys_are_dropped_at_any_depth():
    record = post(Gold_Topic="x", extra={"gold_side": 1, "shares": 2})
    assert record.metadata == {"extra": {"shares": 2}}


def test_markup_in_a_text_stays_text():
    record = post(text="<b>1 &lt; 2</b>")
    assert (record.text, record.html) == ("<b>1 &lt; 2</b>", None)


def test_characters_that_a_database_refuses_are_removed():
    record = post(text="a\0b\ud83dc", **{"k\0": ["\udfffv"]})
    assert (record.text, record.metadata) == ("abc", {"k": ["v"]})


def test_a_script_link_is_dropped():
    record = post(url="javascript:alert(1)")
    assert (record.url, record.metadata) == (None, {})


def test_an_image_link_is_a_picture_and_no_identity():
    record = post(link="https://a.example/cat.PNG?w=1")
    assert (record.image_url, record.url) == ("https://a.example/cat.PNG?w=1", None)


def test_an_imgur_record_gets_the_permalink_that_a_pull_gives_it():
    record = post(id="Ab1", link="http://i.imgur.com/Ab1.jpg")
    assert record.url == "https://imgur.com/gallery/Ab1"
    assert (record.outlet, record.image_url) == ("imgur.com", "https://i.imgur.com/Ab1.jpg")


@pytest.mark.parametrize(
    ("host", "expected"),
    [("news.ycombinator.com", True), ("old.reddit.com", True), ("lemmy.ml", True), ("a.b", False)],
)
def test_posts_on_forums_are_discussions(host, expected):
    assert post(url=f"https://{host}/1").is_discussion is expected


def test_names_may_come_as_objects():
    record = post(source={"name": "The Wire"}, authors=[{"name": "desk"}, "staff"])
    assert (record.outlet, record.author) == ("The Wire", "desk, staff")


@pytest.mark.parametrize(
    ("value", "leaning"), [("−0,5", -0.5), (0, 0), ("Lean Right", 0.5), ("n/a", None)]
)
def test_leanings(value, leaning):
    assert post(leaning=value).leaning == leaning


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": 1}, "needs a title or a text"),
        ({"title": ["a"]}, "title must be text"),
        ({"title": "a", "leaning": 3}, "from -1 to 1"),
        ({"title": "a", "date": "01/02/2024"}, "day or its month"),
        ({"title": "a", "comments": [7]}, "a comment must be"),
        ("a", "must be an object"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        parse_record(fields)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="the limit is 5,000,000"):
        post(text="a" * (LONGEST_TEXT + 1))


def test_a_count_of_comments_is_metadata():
    record = post(comments=12)
    assert (record.comments, record.metadata) == (None, {"comments": 12})


def test_flat_comments_come_out_in_reading_order():
    flat = [{"id": 3, "parent_id": 1}, {"id": 1, "parent_id": 0}, {"id": 2, "parent_id": 99}]
    assert parents(flat) == [("1", None), ("3", "1"), ("2", None)]


def test_nesting_is_not_limited_by_the_stack():
    thread = []
    for number in range(5_000):
        thread = [{"id": number, "children": thread}]
    assert parents(thread)[-1] == ("0", "1")


def test_a_deleted_comment_holds_up_its_replies():
    reply = {"id": 2, "comment": "Yes", "points": "1,200"}
    assert post(
        comments=[{"id": 1, "body": "[deleted]", "by": "x", "replies": [reply]}]
    ).comments == [
        Comment("1", None, None, ""),
        Comment("2", "1", None, "Yes", 1200),
    ]


@given(st.lists(st.tuples(st.none() | st.integers(0, 5), st.none() | st.integers(0, 5))))
def test_any_ids_and_parents_make_a_tree_that_loses_no_comment(pairs):
    tree = parents([{"id": own, "parent_id": parent} for own, parent in pairs])
    seen = set()
    for own, parent in tree:
        assert parent is None or parent in seen
        seen.add(own)
    assert len(seen) == len(pairs)


TEXTS = st.text(st.characters() | st.sampled_from("\0\ud800"), max_size=8)
KEYS = st.sampled_from([*FIELDS.fields, "name", "children", "points"]) | TEXTS
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_fields_are_refused_or_fit_to_store(fields):
    try:
        record = parse_record({"headline": "A title", **fields})
    except InputError as error:
        assert "\n" not in str(error) and str(error).encode()
    else:
        assert b"\\u0000" not in orjson.dumps(asdict(record))
