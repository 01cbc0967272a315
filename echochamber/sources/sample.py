"""The posts that a new library starts with. They are model-written, and every event is invented."""

from pathlib import Path

import orjson

from echochamber.sources.fields import parse_record
from echochamber.sources.records import PostRecord

_SAMPLE = Path(__file__).with_name("sample.jsonl")


def sample_posts() -> list[PostRecord]:
    return [parse_record(orjson.loads(line)) for line in _SAMPLE.read_bytes().splitlines()]
