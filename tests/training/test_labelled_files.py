import pytest

from echochamber.panels.tables import file_rows


@pytest.mark.parametrize(
    "text", ["text,side\nTea,pro\n", "\ufefftext ;side\r\n;\r\n \r\nTea; pro\r\n"]
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "data.csv").write_bytes(text.encode())
    assert [row.fields for row in file_rows(tmp_path / "data.csv")] == [
        {"text": "Tea", "side": "pro"}
    ]
