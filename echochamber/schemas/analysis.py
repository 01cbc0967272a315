"""The panels' inputs and results."""

from datetime import datetime
from typing import Any

from marshmallow import Schema, fields, post_load, pre_load, validate

from echochamber.schemas.common import about, choice, many, moment
from echochamber.services.query.filters import timestamp
from echochamber.text.times import from_seconds

LONGEST_TEXT = 1_000_000
LONGEST_QUESTION = 1000
MOST_COMMENTS = 50_000


def text(longest: int = LONGEST_TEXT, **options: Any) -> fields.String:
    return fields.String(validate=validate.Length(max=longest), **options)


def _question(**options: Any) -> fields.String:
    return text(LONGEST_QUESTION, **options)


class _Request(Schema):
    @pre_load
    def without_nulls(self, data: Any, **_: Any) -> Any:
        """A null means the same as a field that was left out."""
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if value is not None}


class StanceRequest(_Request):
    question = _question(required=True)
    text = text(required=True)


class SameSideRequest(_Request):
    a = text(required=True)
    b = text(required=True)
    question = _question(allow_none=True)


class MalleabilityRequest(_Request):
    title = text(load_default="")
    text = text(required=True)


class PersuasionRequest(_Request):
    a = text(required=True)
    b = text(required=True)
    title = text(load_default="")
    text = text(load_default="", **about("The post that the two replies answer."))


class RequestRequest(MalleabilityRequest):
    created_at = moment(allow_none=True)
    requester = fields.Dict(
        allow_none=True, **about("Facts such as `account_age_in_days_at_request`.")
    )

    @post_load
    def as_time(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        if data.get("created_at") and not isinstance(data["created_at"], datetime):
            data["created_at"] = from_seconds(timestamp(data["created_at"]))
        return data


class ThreadRequest(_Request):
    question = _question(allow_none=True)
    comments = many(fields.Dict(), MOST_COMMENTS, required=True, **about("In the import format."))


class PastedText(Schema):
    question = _question(load_default="")
    a = text(load_default="")
    b = text(load_default="")
    title = text(load_default="")
    text = text(load_default="")


REQUESTS: dict[str, type[Schema]] = {
    "stance": StanceRequest,
    "same-side": SameSideRequest,
    "malleability": MalleabilityRequest,
    "persuasion": PersuasionRequest,
    "request": RequestRequest,
    "thread": ThreadRequest,
}


class _ByStanceModel(Schema):
    model = choice("bundled")


class Stance(_ByStanceModel):
    pro = fields.Float()
    label = choice("pro", "con", "unsure")
    sentences = fields.List(fields.String(), **about("Those that decided it."))
    reason = fields.String(allow_none=True, **about("Why it is unsure."))
    takes_side = fields.Float(**about("The chance that the text argues this question at all."))


class SameSide(_ByStanceModel):
    same = fields.Float()
    label = choice("same", "different", "unsure")
    reason = fields.String(allow_none=True)
    accuracy_note = fields.String()


class _Cued(Schema):
    cues = fields.List(fields.Dict(), **about("`name`, `note`, `effect`, and `spans` of the text."))
    accuracy_note = fields.String()
    cant_tell = fields.String(allow_none=True, **about("Why the figure is only the base rate."))


class Malleability(_Cued):
    probability = fields.Float()


class Persuasion(_Cued):
    a_wins = fields.Float()


class RequestOutlook(_Cued):
    success = fields.Float()
    reception = fields.Dict(**about("The likeliest `label`, `three_classes` and `four_classes`."))
    advice = fields.List(fields.String())


class Thread(_ByStanceModel):
    authors = fields.List(fields.Dict(), **about("`author` and `pro`."))
    replies = fields.List(fields.Dict(), **about("`author`, `parent_author` and `disagree`."))
    split = fields.Boolean(**about("False if the thread has no real camps."))
    oriented = fields.Boolean(**about("False if the camps are A and B, and not pro and con."))
    camps = fields.List(fields.Dict(), **about("`name`, `authors`, `sample`, `best_comment_id`."))
    accuracy_note = fields.String()


class PanelQuery(Schema):
    question = _question()


class PostPanels(Schema):
    question = fields.String(allow_none=True)
    argument = fields.Dict(**about("`stance`, the best `opposition`, and the thread's `camps`."))
    malleability = fields.Nested(Malleability, allow_none=True)
    counter_argument = fields.Dict(allow_none=True)
    request = fields.Nested(RequestOutlook, allow_none=True)
