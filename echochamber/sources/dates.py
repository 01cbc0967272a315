"""Dates as files spell them. One that can be read in two ways is never guessed."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from echochamber.errors import InputError
from echochamber.sources.values import as_number, excerpt

Row = TypeVar("Row")

LOOK_AHEAD = 2_000
"""How many rows may wait for a later date to show whether the day or the month comes first."""

_DAY_AND_MONTH = re.compile(r"(?<![\w:./-])(\d\d?)([./ -]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_CHROME_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_ZONE_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"UT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10},
}


def parse_date(value: Any, day_first: bool | None = None) -> datetime:
    """The moment in UTC, which is also assumed where no zone is given."""
    try:
        moment = _read(value, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        raise InputError(f"{excerpt(value)} is not a whole date; write it as YYYY-MM-DD") from None


def date_or_none(value: Any) -> datetime | None:
    try:
        return parse_date(value) if value else None
    except InputError:
        return None


def with_date_order(
    rows: Iterable[Row], date_of: Callable[[Row], Any]
) -> Iterator[tuple[Row, bool | None]]:
    """Pair each row with whether its file puts the day first, as a date like 31/01/2024 proves."""
    day_first: bool | None = None
    waiting: list[Row] = []
    for row in rows:
        if day_first is None:
            first, second = _day_and_month(date_of(row))
            if min(first, second) <= 12 < max(first, second):
                day_first = first > 12
            elif (waiting or first != second) and len(waiting) < LOOK_AHEAD:
                waiting.append(row)
                continue
        if waiting:
            yield from ((earlier, day_first) for earlier in waiting)
            waiting.clear()
        yield row, day_first
    yield from ((earlier, day_first) for earlier in waiting)


def _read(value: Any, day_first: bool | None) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, str) and value[4:5] == "-":
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    if (number := as_number(value)) is not None:
        return _from_number(number)
    if not isinstance(value, str) or len(value) > 100:
        raise ValueError(value)
    return _from_words(value.strip(), day_first)


def _from_number(number: float) -> datetime:
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 1900_00_00 <= number < 2100_00_00:
        return datetime.fromisoformat(f"{number:.0f}")
    if 1900e10 <= number < 2100e10:
        return datetime.strptime(f"{number:.0f}Z", "%Y%m%d%H%M%S%z")
    if 1.2e16 <= number < 1.6e16:
        return _CHROME_EPOCH + timedelta(microseconds=number)
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 5e9:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise ValueError(number)


def _from_words(text: str, day_first: bool | None) -> datetime:
    from dateutil import parser

    first, second = _day_and_month(text)
    if day_first is None and first != second and max(first, second) <= 12:
        raise InputError(
            f"the date {excerpt(text)} could have its day or its month first; "
            "write it as YYYY-MM-DD"
        )
    # dateutil fills gaps from a default, so two defaults disagree when a part is missing.
    one, other = (
        parser.parse(text, default=default, dayfirst=bool(first and day_first), tzinfos=_offset)
        for default in (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
    )
    if one != other:
        raise ValueError(text)
    return one


def _offset(zone: str | None, seconds: int | None) -> int:
    if seconds is not None or zone is None:
        return seconds or 0
    if zone not in _ZONE_HOURS:
        raise InputError(f"the time zone {zone} is unknown; write an offset such as +05:30")
    return _ZONE_HOURS[zone] * 3_600


def _day_and_month(value: Any) -> tuple[int, int]:
    """The leading numbers of a date like 03/04/2024, or zeros for any other spelling."""
    match = _DAY_AND_MONTH.search(value[:100]) if isinstance(value, str) else None
    return (int(match[1]), int(match[3])) if match else (0, 0)
