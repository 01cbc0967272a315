"""Loading values through a schema, with failures as one readable line."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError

from echochamber.errors import InputError

_COMPLAINTS_SHOWN = 5
_NOT_FIELDS = ("_schema", "json", "query", "files", "value")


def checked(schema: Schema, values: Mapping[str, Any]) -> Any:
    try:
        return schema.load(values, unknown="exclude")
    except ValidationError as error:
        raise InputError(complaints(error.messages)) from error


def complaints(messages: Any) -> str:
    """Marshmallow's nested messages as text such as `items.3.reader: Not a valid string.`"""
    return " ".join(islice(_flatten(messages, ()), _COMPLAINTS_SHOWN))


def _flatten(messages: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _flatten(inner, path if name in _NOT_FIELDS else (*path, str(name)[:60]))
    else:
        text = " ".join(map(str, messages)) if isinstance(messages, list) else str(messages)
        yield f"{'.'.join(path)}: {text}" if path else text
