"""Requests from the Random Acts of Pizza release, as one JSON array or as JSON Lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.requests.features import RequestText
from echochamber.panels.requests.model import FEWEST_VOTES
from echochamber.panels.requests.requester import FACTS, read_facts
from echochamber.panels.rows import Row, json_rows, reading
from echochamber.text.files import open_binary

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
        with reading(path), open_binary(path) as file:
            for request in map(_request, json_rows(file, path.name)):
                requests.setdefault((request.text.title, request.timestamp), request)
    return list(requests.values())


def _request(row: Row) -> Request:
    upvotes = _count(row, "number_of_upvotes_of_request_at_retrieval")
    return Request(
        RequestText.read(row.get("request_title", str), row.get("request_text_edit_aware", str)),
        _timestamp(row),
        _facts(row),
        row.get("requester_received_pizza", bool),
        upvotes,
        upvotes + _count(row, "number_of_downvotes_of_request_at_retrieval"),
        row.get("in_test_set", bool, False),
    )


def _count(row: Row, name: str) -> float:
    if (count := row.number(name)) < 0:
        raise row.fault(f"`{name}` must not be negative")
    return count


def _timestamp(row: Row) -> float:
    name = "unix_timestamp_of_request_utc"
    if (timestamp := _count(row, name)) > _YEAR_3000:
        raise row.fault(f"`{name}` must be in seconds")
    return timestamp


def _facts(row: Row) -> np.ndarray:
    names = [f"requester_{fact}_at_request" for fact in FACTS]
    given = {name: row.number(name) for name in names}
    try:
        return read_facts(given)
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from error
