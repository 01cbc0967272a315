"""Reading files, numbers and edits from a request."""

from dataclasses import dataclass
from typing import Any

from flask import request

from echochamber.errors import InputError

WAS = "was."
"""A form says in `was.NAME` what its field NAME held when the page was made."""


@dataclass(frozen=True)
class Edit:
    """A field's entries before and after: its lines, or the values of its ticked boxes."""

    before: list[str]
    after: list[str]

    @property
    def text(self) -> str:
        return self.after[-1] if self.after else ""

    @property
    def added(self) -> list[str]:
        return _without(self.after, self.before)

    @property
    def removed(self) -> list[str]:
        return _without(self.before, self.after)


def edits() -> dict[str, Edit]:
    """Only the fields that were changed, so that an old page cannot undo what was done since."""
    names = dict.fromkeys(name.removeprefix(WAS) for name in request.form)
    found = {name: Edit(_entries(WAS + name), _entries(name)) for name in names}
    return {
        name: edit
        for name, edit in found.items()
        if edit.before != edit.after or WAS + name not in request.form
    }


def uploaded() -> tuple[str, Any]:
    """The name and stream of the form's file."""
    file = request.files.get("file")
    if file is None or not file.filename:
        raise InputError("Choose a file to upload, in the field `file`.")
    name = "".join(filter(str.isprintable, file.filename))[-200:]
    return name, file.stream


def whole_number(name: str) -> int:
    """0 if the address has no such number."""
    text = request.args.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def _entries(name: str) -> list[str]:
    lines = "\n".join(request.form.getlist(name)).split("\n")
    return list(dict.fromkeys(filter(None, map(str.strip, lines))))


def _without(entries: list[str], others: list[str]) -> list[str]:
    unwanted = set(others)
    return [entry for entry in entries if entry not in unwanted]
