import gzip
import sys
from datetime import UTC, date, datetime

import pytest

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.files import workbooks
from tests.sources.files.packing import workbook, zipped
from tests.sources.pulling import Import

NOON = datetime(2024, 3, 4, 12, tzinfo=UTC)
ONE_POST = {"Posts": [["title"], ["Tides"]]}


def test_cells_keep_their_meaning_under_title_rows():
    rows = [
        [None, "Our clippings"],
        [],
        [None, "ID", "Headline", "Date", "Leaning"],
        [None, 12345678901, 1984, NOON.replace(tzinfo=None), -0.5],
        [None, "007", "Café", date(2024, 3, 4)],
    ]
    result = Import(workbook({"Posts": rows}), "upload")
    assert [(p.external_id, p.title, p.published_at, p.leaning) for p in result.posts] == [
        ("12345678901", "1984", NOON, -0.5),
        ("007", "Café", NOON.replace(hour=0), None),
    ]
    assert result.problems == []


def test_every_shown_sheet_is_read_and_problems_name_theirs():
    sheets = {
        "Notes": [["Ask Wren"]],
        "May": [["id", "text"], [1, "Two\nlines"], [2]],
        "Old": [["title"], ["Hidden"]],
        **ONE_POST,
    }
    result = Import(workbook(sheets, hidden=["Old"]), "a.xlsx")
    assert [post.title + post.text for post in result.posts] == ["Two\nlines", "Tides"]
    assert result.problems[0] == "sheet 'May', row 3: a post needs a title or a text"
    assert result.problems[1].startswith("sheet 'Notes': it has no title or text column")


def test_an_opendocument_spreadsheet():
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{cell}</text:p>'
        "</table:table-cell></table:table-row>"
        for cell in ("title", "Tides")
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<table:table table:name="Posts">{rows}</table:table>',
    }
    assert Import(zipped(files), "a.ods").titles == ["Tides"]


def test_a_workbook_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(workbooks, "LARGEST_WORKBOOK", 1_000)
    with pytest.raises(TooLargeError, match="unpacks to more than 1,000 bytes"):
        Import(zipped({"xl/workbook.xml": " " * 1_001}), "a.xlsx")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds the reader's memory")
def test_a_cell_far_from_the_table_does_not_end_the_process():
    with pytest.raises(InputError, match="cells far outside its table"):
        Import(workbook(ONE_POST, stray_cell="CL1000000"), "a.xlsx")


def test_a_zip_gives_the_posts_of_all_its_files():
    files = {
        "a.csv": "title\nOne\n",
        "empty.csv": "",
        "inner.zip": zipped({"a.csv": "title\nNested\n"}),
        "README.md": "title\nAbout",
        "more/b.jsonl.gz": gzip.compress(b'{"title": "Two"}\n{"id": 1}\n'),
        "more/c.xlsx": workbook(ONE_POST),
        "__MACOSX/._a.csv": b"\0\5\26\7",
    }
    result = Import(zipped(files), "upload")
    assert result.titles == ["One", "Two", "Tides"]
    assert result.problems == [
        "more/b.jsonl.gz, line 2: a post needs a title or a text",
        "empty.csv: it is empty",
        "inner.zip: it is a zip inside a zip; unpack it first",
    ]


def test_a_damaged_member_costs_only_itself():
    data = bytearray(zipped({"a.csv": "title\nOne\n", "b.csv": "title\nTwo\n"}))
    data[data.index(b"a.csv") + 7] ^= 0xFF
    result = Import(bytes(data), "a.zip")
    assert result.titles == ["Two"]
    assert result.problems[0].startswith("a.csv: it is damaged")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"cat.jpg": "x"}), "holds nothing that can be imported"),
        (zipped({"a.csv": "Who,What\na,b\n"}), "a.csv: it has no title or text column"),
        (zipped({"a.csv": "title\nOne\n"})[:-30], "cut short"),
        (zipped({"xl/workbook.xml": "<"}), "cannot be read as a spreadsheet"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "cannot be read as a spreadsheet"),
    ],
    ids=range(5),
)
def test_an_unusable_container_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        Import(content, "upload")
