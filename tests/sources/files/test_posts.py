import csv
import gzip
import io
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.files import streams
from echochamber.sources.files.posts import read_posts
from echochamber.sources.values import clean
from tests.sources.pulling import Import

RECORDS = [{"id": "1", "title": "Café", "text": 'Say "hi", twice'}, {"id": "2", "title": "Two"}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
TABLE = 'id,title,text\n1,Café,"Say ""hi"", twice"\n2,Two,\n'
CLEAN = Import(LINES, "posts.jsonl").posts


def many_lines(count):
    noise = random.Random(0)
    records = ({"title": f"Café {n}", "text": noise.randbytes(200).hex()} for n in range(count))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def compressed(data, suffix, folder):
    with xopen(folder / f"posts.{suffix}", "wb", compresslevel=1, threads=0) as file:
        file.write(data)
    return (folder / f"posts.{suffix}").read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps({"total": 2, "items": RECORDS}) + "\n",
        json.dumps({"meta": {"a": [1]}, "data": RECORDS, "next": None}, indent=1),
        '{"posts": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}\n",
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        LINES.encode("utf-16"),
        "\n" + LINES.replace("\n", ",\n \n"),
    ],
)
def test_every_json_layout_gives_the_same_posts(content):
    result = Import(content, "upload")
    assert (result.posts, result.problems) == (CLEAN, [])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("record", [{"text": "A", "data": [{"b": 1}]}, {"title": "A", "data": []}])
def test_a_post_with_a_list_called_data_is_still_a_post(record, indent):
    [post] = Import(json.dumps(record, indent=indent) + "\n", "post.json").posts
    assert post.title + post.text == "A"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("é", "e\u0301"),
        'sep=;\nID;Title ;TEXT\n1.0;Café;"Say ""hi"", twice"\n;;\n2;Two;\n',
        'id\ttitle\ttext\n1\tCafé\tSay "hi", twice\n2\tTwo\t\n'.encode("utf-16"),
        "Title,My export\nDate,2026-01-02\n\n" + TABLE,
        'id, title, text,\n1, Café, "Say ""hi"", twice",\n\n  \nid, title, text,\n2, Two, ,\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_same_posts(content):
    result = Import(content)
    assert result.posts == CLEAN
    assert result.problems == []


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("A naïve “café” sells its coffee for €5", "cp1252"),
        ("Café", "cp1252"),
        ("こんにちは世界", "cp932"),
    ],
)
def test_excels_encodings_are_read_and_named(title, encoding):
    result = Import(f'id,title\n1,"{title}"\n'.encode(encoding))
    assert result.titles == [title]
    assert "if letters look wrong, save it as UTF-8" in result.problems[0]


def test_a_long_ascii_opening_does_not_garble_later_accents():
    result = Import(f"title,text\nOne,{'word ' * 60_000}\nCafé,b\n")
    assert (result.titles, result.problems) == (["One", "Café"], [])


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_is_told_from_the_content(suffix, tmp_path):
    assert Import(compressed(LINES.encode(), suffix, tmp_path), "RS_2026-01").posts == CLEAN


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_cut_off_download_keeps_what_came_before(suffix, tmp_path):
    data = compressed(many_lines(1_000), suffix, tmp_path)
    result = Import(data[: len(data) * 9 // 10], f"posts.jsonl.{suffix}")
    assert len(result.titles) > 500
    assert result.titles == [f"Café {n}" for n in range(len(result.titles))]
    assert "cut short" in result.problems[-1]


def test_a_cut_off_array_keeps_what_came_before():
    result = Import('[\n{"title": "One"},\n{"title": "Tw', "posts.json")
    assert result.titles == ["One"]
    assert result.problems[0].startswith("line 3: reading stopped here: not valid JSON (Unterm")


@pytest.mark.parametrize("wrap", [bytes, lambda d: b"[" + d.replace(b"\n", b",") + b"]"])
def test_the_file_is_read_only_as_posts_are_taken(wrap):
    file = io.BytesIO(data := wrap(many_lines(5_000)))
    posts = read_posts(file, "posts.json")
    next(posts)
    assert file.tell() < len(data) / 4
    assert sum(1 for _ in posts) == 4_999
    assert file.tell() == len(data)


def test_bad_lines_are_reported_and_the_others_kept():
    data = (
        b'{"title": oops}\n{"title": "A"}\n{"id": 3}\n{"title": "\xff"}\n7\n{"title": "\xc3\xa9"}'
    )
    result = Import(data, "posts.jsonl")
    assert result.titles == ["A", "é"]
    assert result.problems == [
        "line 1: not valid JSON (Expecting value at 'oops}')",
        "line 3: a post needs a title or a text",
        "line 4: not valid utf-8; save the file as UTF-8",
        "line 5: a record must be an object with named fields, not '7'",
    ]


@pytest.mark.parametrize("layout", ["{}\n", "[{}]"])
def test_nan_and_half_an_emoji_do_not_spoil_a_record(layout):
    content = layout.format(json.dumps({"title": "A\ud83d", "leaning": float("nan")}))
    assert Import(content, "posts.json").titles == ["A"]


def test_json_too_deep_to_parse_costs_only_its_line():
    result = Import(f'{{"title": {"[" * 5_000}{"]" * 5_000}}}\n{LINES}', "posts.jsonl")
    assert result.posts == CLEAN
    assert "nested too deeply" in result.problems[0]


def test_a_stray_quote_does_not_swallow_the_rows_after_it():
    result = Import('title,text\nOne,"two\nlines"\nTwo,"open\nThree,c\nFour,"d"\n')
    assert result.titles == ["One", "Three", "Four"]
    assert result.problems[0].startswith("line 4: a quoted cell is not closed")


def test_an_unquoted_cell_may_begin_with_a_quotation():
    assert Import('title\ttext\n"Enough" he said\ta\n', "a.tsv").titles == ['"Enough" he said']


def test_a_row_with_too_many_cells_is_not_misread():
    result = Import("title,text\nOne, two,three\nFour,five\n")
    assert result.titles == ["Four"]
    assert result.problems[0].startswith("line 2: 3 cells under 2 column names")


@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.csv", "text\n{}\n"), ("a.jsonl", '{{"text": "{}"}}\n'), ("a.json", '[{{"text": "{}"}}]')],
)
def test_a_megabyte_field_is_ordinary(name, layout):
    text = "é word" * 200_000
    assert Import(layout.format(text), name).posts[0].text == text


@pytest.mark.parametrize("name", ["a.csv.gz", "a.json.gz"])
def test_an_endless_record_is_refused(name, monkeypatch):
    monkeypatch.setattr(streams, "LONGEST_RECORD", 1_000)
    opening = b"text\n" if "csv" in name else b'[{"text": "'
    with pytest.raises(TooLargeError):
        Import(gzip.compress(opening + b"a" * 1_000_000), name)


@pytest.mark.parametrize(("later", "month"), [("31/01/2024", 4), ("01/31/2024", 3)])
def test_a_later_date_settles_an_ambiguous_one(later, month):
    result = Import(f"title,date\nA,03/04/2024\nB,\nC,{later}\n")
    assert result.titles == ["A", "B", "C"]
    assert result.posts[0].published_at.month == month


def test_a_date_that_nothing_settles_is_reported_and_kept_as_written():
    result = Import("title,date\nA,03/04/2024\n")
    [post] = result.posts
    assert (post.published_at, post.metadata) == (None, {"date": "03/04/2024"})
    assert "line 2: kept without its published_at" in result.problems[0]


@pytest.mark.parametrize(
    ("content", "name"),
    [("Message,body,Party\nHi,b,x\n", "a.csv"), ('{"MESSAGE":"Hi","body":"b","Party":"x"}', "a")],
)
def test_a_named_column_takes_over_a_field(content, name):
    [post] = Import(content, name, text="message").posts
    assert (post.text, post.metadata) == ("Hi", {"original body": "b", "Party": "x"})


@pytest.mark.parametrize(
    ("content", "name", "columns", "cause"),
    [
        (TABLE, "a.csv", {"colour": "id"}, "a post has no field 'colour'"),
        (TABLE, "a.csv", {"text": "Message"}, "no column 'Message'; it has 'id', 'title'"),
        (LINES, "a.jsonl", {"text": "Message"}, "no column 'Message'"),
        ("Who;Message\na;b\n", "a.csv", {}, "--column text=NAME. It has 'Who', 'Message'"),
        (" \n", "a.csv", {}, "a.csv is empty"),
        (b"PK\3\4" + bytes(range(256)) * 4, "a.xlsx", {}, "save it as CSV UTF-8"),
        (b"\x1f\x8bnot gzip at all", "a.gz", {}, "cannot be unpacked"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(content, name, columns, cause):
    with pytest.raises(InputError, match=cause):
        Import(content, name, **columns)


TEXTS = st.lists(st.text(st.sampled_from('ab é,;|\t"\n\\{}[]😀')).filter(clean), min_size=1)


@given(TEXTS, st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(texts, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    result = Import(file.getvalue().encode("utf-8-sig"))
    assert [post.text for post in result.posts] == list(map(clean, texts))


@given(TEXTS, st.sampled_from([None, 0, 2]), st.integers(0, 60))
def test_json_is_read_back_wherever_the_buffer_ends(texts, indent, offset):
    items = [{"n": -1.5e30, "ok": True, "text": text} for text in texts]
    document = {"pad": "x" * (2**18 - 45 - offset), "count": 12345.5, "items": items}
    result = Import(json.dumps(document, indent=indent), "posts.json")
    assert [post.text for post in result.posts] == list(map(clean, texts))


@given(st.sampled_from([TABLE, LINES, json.dumps(RECORDS)]), st.integers(0, 90), st.binary())
def test_any_damage_gives_posts_and_problems_or_a_refusal(content, position, junk):
    data = content.encode()
    try:
        result = Import(data[:position] + junk + data[position:], "upload")
    except InputError as error:
        assert str(error).startswith("upload ")
    else:
        assert all(post.title or post.text for post in result.posts)


def test_the_imgur_data_set_keeps_every_comment(shared_data):
    with xopen(shared_data / "imgur/posts.jsonl.xz", threads=0) as file:
        lines = "".join(file.readline() for _ in range(50))
    posts = Import(lines, "posts.jsonl").posts
    assert sum(len(post.comments) for post in posts) == lines.count('"parent_id"')
