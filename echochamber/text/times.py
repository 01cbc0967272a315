"""Stored times, which are seconds since 1970."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def from_seconds(seconds: float) -> datetime:
    """On Windows, `datetime.fromtimestamp` refuses anything before 1970."""
    return _EPOCH + timedelta(seconds=seconds)
