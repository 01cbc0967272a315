"""Requests from the Random Acts of Pizza release, as one JSON array or as JSON Lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.requests.features import RequestText
from echochamber.panels.requests.requester import FACTS, read_facts
from echochamber.training.records import (
    Record,
    read_records,
)

FEWEST_VOTES = 11
"""Reception is learnt and scored on requests with this many votes. Fewer make a share noisy."""

_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class Request:
    text: RequestText
    timestamp: float
    facts: np.ndarray
    succeeded: bool
    upvotes: float
    votes: float
    """With `upvotes`, counted long afterwards: something to predict, never to predict from."""
    in_test_set: bool

    @property
    def upvote_share(self) -> float:
        return self.upvotes / self.votes if self.votes else 0.5

    @property
    def well_voted(self) -> bool:
        return self.votes >= FEWEST_VOTES


def read_requests(paths: Sequence[Path]) -> list[Request]:
    """A request that is given twice is read once, so that it cannot be on both sides of a split."""
    requests: dict[tuple[str, float], Request] = {}
    for path in paths:
        for request in map(_request, read_records(path)):
            requests.setdefault((request.text.title, request.timestamp), request)
    return list(requests.values())


def _request(record: Record) -> Request:
    upvotes = _count(record, "number_of_upvotes_of_request_at_retrieval")
    return Request(
        RequestText.read(
            record.get("request_title", str), record.get("request_text_edit_aware", str)
        ),
        _timestamp(record),
        _facts(record),
        record.get("requester_received_pizza", bool),
        upvotes,
        upvotes + _count(record, "number_of_downvotes_of_request_at_retrieval"),
        record.get("in_test_set", bool, False),
    )


def _count(record: Record, name: str) -> float:
    if (count := record.number(name)) < 0:
        raise record.fault(f"`{name}` must not be negative")
    return count


def _timestamp(record: Record) -> float:
    name = "unix_timestamp_of_request_utc"
    if (timestamp := _count(record, name)) > _YEAR_3000:
        raise record.fault(f"`{name}` must be in seconds")
    return timestamp


def _facts(record: Record) -> np.ndarray:
    names = [f"requester_{fact}_at_request" for fact in FACTS]
    given = {name: record.number(name) for name in names}
    try:
        return read_facts(given)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from error
