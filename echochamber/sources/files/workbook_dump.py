"""A script that reads a workbook on standard input and writes its sheets as JSON.

It has a process of its own because calamine allocates every cell between a sheet's corners, up to
100 million, and aborts the process if it cannot. One stray value is enough to cost gigabytes.
"""

import io
import sys
from contextlib import suppress

import orjson
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

MOST_MEMORY = 2**31


def _text(cell: object) -> str:
    """Dates come out as ISO 8601, and the id 12 is stored as 12.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = (
        workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    )
    rows = {
        sheet.name: [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        for sheet in shown
    }
    return {name: cells for name, cells in rows.items() if any(map(any, cells))}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        answer: object = _sheets(sys.stdin.buffer.read())
    except PasswordError:
        answer = "it has a password"
    except CalamineError as error:
        answer = str(error)
    sys.stdout.buffer.write(orjson.dumps(answer))
