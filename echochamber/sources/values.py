"""Loose values from files and services, made fit to store."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import orjson

from echochamber.errors import InputError, TooLargeError

LONGEST_TEXT = 5_000_000
LONGEST_NAME = 500
DEEPEST_METADATA = 32
LENIENT_JSON = json.JSONDecoder(strict=False)

_MISSING = frozenset({"", "n/a", "na", "#n/a", "nan", "nat", "null", "none", "unknown", "-"})
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def clean(text: str) -> str:
    """Without NUL or lone surrogates, which PostgreSQL refuses, and with one kind of line end."""
    if "\0" in text:
        text = text.replace("\0", "")
    if not text.isascii():
        if _has_surrogates(text):
            text = text.encode(errors="ignore").decode()
        text = unicodedata.normalize("NFC", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.strip()


def _has_surrogates(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def as_text(value: Any, field: str, longest: int = LONGEST_TEXT) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        if is_blank(value):
            return ""
        if not isinstance(value, int | float):
            raise InputError(f"{field} must be text, not {excerpt(value)}")
        # A trip through a data frame turns the id 12 into 12.0.
        value = str(value).removesuffix(".0")
    if len(value) > longest:
        raise TooLargeError(f"{field} has {len(value):,} characters; the limit is {longest:,}")
    return clean(value)


def as_line(value: Any, field: str, longest: int = LONGEST_TEXT) -> str:
    return " ".join(as_text(value, field, longest).split())


def as_id(value: Any, field: str) -> str | None:
    if type(value) is int and abs(value) < 2**64:
        return str(value)
    text = as_text(value, field, LONGEST_NAME)
    return (text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text) or None


def as_name(value: Any, field: str, longest: int = LONGEST_TEXT) -> str | None:
    """A name given as text, as `{"name": ...}`, or as a list of either."""
    if value is None:
        return None
    entries = value if isinstance(value, list) else [value]
    names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
    joined = ", ".join(filter(None, (as_line(name, field) for name in names)))
    return as_text(joined, field, longest) or None


def as_number(value: Any) -> float | None:
    """A finite number, which may be typed with a decimal comma or a typographic minus."""
    if isinstance(value, str):
        value = unicodedata.normalize("NFKC", value).replace("−", "-").replace(",", ".")
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def as_flag(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "1", "1.0", "yes", "y", "nsfw")


def as_metadata(value: Any, depth: int = 0) -> Any:
    """A copy that any JSON encoder and database accepts, without the `gold_*` answer keys."""
    if isinstance(value, str):
        return as_text(value, "a field")
    if value is None or (isinstance(value, int) and -(2**63) <= value < 2**63):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if depth > DEEPEST_METADATA:
        raise TooLargeError(f"a field is nested more than {DEEPEST_METADATA} deep")
    if isinstance(value, Mapping):
        return {
            name: as_metadata(item, depth + 1)
            for key, item in value.items()
            if not (name := clean(str(key))).lower().startswith("gold_")
        }
    if isinstance(value, list | tuple):
        return [as_metadata(item, depth + 1) for item in value]
    return clean(str(value))


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def means_missing(value: Any) -> bool:
    """Whether a cell that should hold a date, number or link says that there is none."""
    return is_blank(value) or (isinstance(value, str) and value.strip().lower() in _MISSING)


def excerpt(value: Any) -> str:
    """A value as it can be quoted in a one-line message."""
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "an object"
    text = value if isinstance(value, str) else str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def fold_name(name: str) -> str:
    """`Published At`, `published_at` and `publishedAt` are one name."""
    return _NOT_ALPHANUMERIC.sub("", str(name)).casefold()


class Synonyms:
    """The names under which each field may arrive, the preferred one first."""

    def __init__(self, **names: str) -> None:
        self.fields = tuple(names)
        self._ranks = {
            fold_name(name): (rank, field)
            for field, others in names.items()
            for rank, name in enumerate([field, *others.split()])
        }
        # The records of a file share a few sets of keys, so each set is worked out once.
        self._plan = lru_cache(maxsize=256)(self._make_plan)

    def field_of(self, name: str) -> str | None:
        return self._ranks.get(fold_name(name), (0, None))[1]

    def keys_in(self, record: Mapping[str, Any]) -> dict[str, str]:
        """For each field that the record fills, the key that holds it."""
        plan = self._plan(tuple(record))
        return {field: key for field, key in plan if not is_blank(record[key])}

    def values_in(self, record: Mapping[str, Any]) -> dict[str, Any]:
        plan = self._plan(tuple(record))
        return {field: value for field, key in plan if not is_blank(value := record[key])}

    def value_in(self, record: Mapping[str, Any], field: str) -> Any:
        for name, key in reversed(self._plan(tuple(record))):
            if name == field and not is_blank(record[key]):
                return record[key]
        return None

    def _make_plan(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """Pairs of field and key. The preferred key comes last, so that it wins."""
        known = [
            (self._ranks[name], key) for key in keys if (name := fold_name(key)) in self._ranks
        ]
        return [(field, key) for (_, field), key in sorted(known, reverse=True)]


def parse_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        # Python and JavaScript also write NaN and halves of emoji, which orjson refuses.
        return LENIENT_JSON.decode(text)
