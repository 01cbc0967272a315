"""Zips and workbooks, made in memory."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook


def zipped(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(sheets, hidden=(), stray_cell=None):
    book, packed = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        if stray_cell:
            sheet[stray_cell] = 1
    book.save(packed)
    return packed.getvalue()
