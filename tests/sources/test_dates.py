from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.sources.dates import date_or_none, parse_date

NOON = datetime(2024, 3, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-15T12:00:00Z",
        " 2024-03-15 12:00 ",
        "2024-03-15T17:30:00+0530",
        "2024/03/15 12:00",
        "15/03/2024 12:00",
        "3/15/24 12:00 PM",
        "15.03.2024 12:00",
        "Fri, 15 Mar 2024 07:00:00 EST",
        "March 15, 2024 12:00 GMT",
        "20240315120000",
        1710504000,
        "1710504000.0",
        1710504000000,
        1710504000000000,
        13354977600000000,
        "45366.5",
    ],
)
def test_spellings_of_one_moment(value):
    assert parse_date(value) == NOON


def test_a_year_first_date_is_not_swapped_in_a_day_first_file():
    assert parse_date("2024/03/04", day_first=True).month == 3


@pytest.mark.parametrize("value", ["03/04/2024", "3-4-24 10:00", "Monday 03.04.2024"])
def test_an_ambiguous_date_is_refused(value):
    with pytest.raises(InputError, match="day or its month first"):
        parse_date(value)


@pytest.mark.parametrize("value", ["2024", "March 2024", "2024-03", "15 March", "soon", 7, True])
def test_missing_parts_are_not_made_up(value):
    with pytest.raises(InputError, match="not a whole date"):
        parse_date(value)


def test_an_unknown_time_zone_is_not_taken_for_utc():
    with pytest.raises(InputError, match="IST"):
        parse_date("15 Mar 2024 12:00 IST")


@given(st.text("0123456789-/.:+ TZMarPe") | st.text() | st.floats() | st.integers())
def test_any_value_is_a_utc_date_or_none(value):
    moment = date_or_none(value)
    assert moment is None or moment.tzinfo is UTC
