"""Training records from a file that may be JSON, CSV or TSV, told apart by content."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from echochamber.errors import InputError
from echochamber.panels.rows import Row, json_rows, reading
from echochamber.text.files import open_binary


def file_rows(path: Path, unnamed_columns: Sequence[str] = ()) -> list[Row]:
    """A table whose first cell is a number has no header, and takes `unnamed_columns`."""
    with reading(path), open_binary(path) as file:
        text = file.read().decode("utf-8-sig", errors="replace")
    if text.lstrip().startswith(("{", "[")):
        rows = list(json_rows(io.BytesIO(text.encode()), path.name))
    else:
        rows = list(table_rows(text, path.name, unnamed_columns if text[:1].isdigit() else ()))
    if not rows:
        raise InputError(f"{path.name} holds no records.")
    return rows


def table_rows(text: str, name: str, columns: Sequence[str] = ()) -> Iterator[Row]:
    """Without `columns`, the first line names them."""
    first_line = text.partition("\n")[0]
    delimiter = "\t" if "\t" in first_line else max(",;", key=first_line.count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        columns = columns or [name.strip() for name in next(reader, ())]
        for cells in (cells for cells in reader if "".join(cells).strip()):
            row = Row(dict(zip(columns, cells, strict=False)), f"{name}, line {reader.line_num}")
            if len(cells) != len(columns):
                raise row.fault(f"expected {len(columns)} columns, found {len(cells)}")
            yield row
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}.") from error


def chosen(row: Row, name: str, choices: Sequence[str]) -> str:
    """The field's value in lower case, which must be one of `choices`."""
    value = str(row.fields.get(name)).strip().lower()
    if value not in choices:
        raise row.fault(f"`{name}` must be one of {', '.join(choices)}")
    return value
