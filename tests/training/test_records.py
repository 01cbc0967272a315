import gzip
import json
import tarfile

import pytest

from echochamber.errors import InputError
from echochamber.training.records import archive_members, read_records

LINES = "".join(json.dumps({"number": number**3}) + "\n" for number in range(9_000)).encode()


def fields(folder, content, unnamed_columns=()):
    (folder / "data").write_bytes(content)
    return [record.fields for record in read_records(folder / "data", unnamed_columns)]


@pytest.mark.parametrize(
    "content",
    [
        "text,side\nCafé au lait,pro\n".encode(),
        "text,side\nCafé au lait,pro\n".encode("cp1252"),
        "\ufefftext ;side\r\n;\r\n \r\nCafé au lait; pro\r\n".encode(),
        '[{"text": "Café au lait", "side": "pro"}]'.encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, content):
    assert fields(tmp_path, content) == [{"text": "Café au lait", "side": "pro"}]


def test_commas_in_a_headerless_tsv_stay_in_their_cell(tmp_path):
    assert fields(tmp_path, b"01\tTea, milk, rum, gin\n", ("label", "text")) == [
        {"label": "01", "text": "Tea, milk, rum, gin"}
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"text,side\n", "data holds no records"),
        (b"text,side\nTea,pro,con\n", "data, line 2: 3 cells under 2"),
        (b'{"text": "a"}\n{"text": "\xff"}\n', "data, line 2: not valid utf-8"),
        (b'[{"text": "a"}, 3]', "data, line 1, record 2: expected a JSON object"),
        (gzip.compress(LINES)[:30_000], "data, end of file: it is cut short"),
    ],
    ids=["no rows", "spare cell", "bad byte", "one-line array", "cut short"],
)
def test_no_record_is_skipped_quietly(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        fields(tmp_path, content)


def test_an_archive_that_breaks_off_in_a_member_is_refused(tmp_path):
    (tmp_path / "data").write_bytes(LINES)
    path = tmp_path / "data.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        archive.add(tmp_path / "data", "data")
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(InputError, match=r"data\.tar\.gz cannot be read"):
        list(archive_members(path, lambda _: True))
