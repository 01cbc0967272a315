"""Reading files and numbers from a request."""

from typing import Any

from flask import request

from echochamber.errors import InputError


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
