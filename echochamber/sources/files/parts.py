"""A file as its parts: the members of a zip, the sheets of a workbook, or just its text."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO, Generic, TypeVar, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from echochamber.errors import InputError
from echochamber.sources.files.streams import Budget, TextFile
from echochamber.sources.files.workbooks import Sheet, check_size, read_sheets
from echochamber.sources.records import Problem

Item = TypeVar("Item")
Part = TextFile | Sheet

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})

_ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_MEMBERS = frozenset({"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"})
_ZIP_ERRORS = (BadZipFile, NotImplementedError, EOFError, OSError, ValueError, zlib.error)


@dataclass(frozen=True)
class PartReader(Generic[Item]):
    """Hands each part to `read_part`. Nothing is written to disk."""

    read_part: Callable[[Part], Iterable[Item | Problem]]
    is_wanted: Callable[[PurePosixPath], bool]
    """Whether a member of a zip is worth opening."""
    budget: Budget

    def read(self, file: BinaryIO, name: str, in_zip: bool = False) -> Iterator[Item | Problem]:
        start = file.tell()
        signature = file.read(4)
        file.seek(start)
        if signature in _ZIP_SIGNATURES:
            return self._zip(file, name, in_zip)
        if signature == _XLS_SIGNATURE:
            size = file.seek(0, io.SEEK_END) - start
            file.seek(start)
            return self._workbook(file, name, size)
        return iter(self.read_part(TextFile(file, name, self.budget)))

    def _zip(self, file: BinaryIO, name: str, in_zip: bool) -> Iterator[Item | Problem]:
        start = file.tell()
        try:
            archive = ZipFile(file)
        except _ZIP_ERRORS:
            raise InputError(f"{name} is cut short or damaged; download it again") from None
        if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
            file.seek(start)
            return self._workbook(file, name, sum(info.file_size for info in archive.infolist()))
        if in_zip:
            raise InputError(f"{name} is a zip inside a zip; unpack it first")
        # Exports keep their main file at the top, and extras about the same links in folders.
        members = sorted(archive.infolist(), key=lambda info: info.filename.count("/"))
        readers = [
            (info.filename, partial(self._member, archive, info))
            for info in members
            if _is_visible_file(info) and self.is_wanted(PurePosixPath(info.filename))
        ]
        return self._each(name, readers)

    def _member(self, archive: ZipFile, info: ZipInfo) -> Iterator[Item | Problem]:
        name = info.filename
        # zipfile bounds the memory that unpacking takes only for these two methods.
        if info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name} has a password or an unusual compression; unpack it first")
        try:
            with archive.open(info) as member:
                yield from self.read(cast(BinaryIO, member), name, in_zip=True)
        except _ZIP_ERRORS as error:
            raise InputError(f"{name} is damaged ({error})") from None

    def _workbook(self, file: BinaryIO, name: str, unpacked_bytes: int) -> Iterator[Item | Problem]:
        check_size(name, unpacked_bytes)
        self.budget.spend(unpacked_bytes)
        sheets = read_sheets(file.read(), name)
        return self._each(name, [(sheet.name, partial(self._sheet, sheet)) for sheet in sheets])

    def _sheet(self, sheet: Sheet) -> Iterator[Item | Problem]:
        for item in self.read_part(sheet):
            if isinstance(item, Problem):
                yield replace(item, where=item.where.replace("line", "row"))
            else:
                yield item

    def _each(
        self, name: str, readers: Iterable[tuple[str, Callable[[], Iterator[Item | Problem]]]]
    ) -> Iterator[Item | Problem]:
        """A part that cannot be used is a Problem, unless no part can."""
        refusals: list[Problem] = []
        has_items = False
        for label, read in readers:
            try:
                for item in read():
                    has_items = True
                    if isinstance(item, Problem):
                        yield replace(item, where=f"{label}, {item.where}")
                    else:
                        yield item
            except InputError as error:
                if self.budget.is_spent:
                    raise
                refusals.append(Problem(label, "it " + str(error).removeprefix(f"{label} ")))
        if not has_items:
            cause = f" ({refusals[0]})" if refusals else ""
            raise InputError(f"{name} holds nothing that can be imported{cause}")
        yield from refusals


def _is_visible_file(info: ZipInfo) -> bool:
    """macOS adds a hidden twin of each file, and Excel a lock file."""
    name = info.filename.rpartition("/")[2]
    return bool(name) and not name.startswith((".", "~$"))
