"""Fields and shapes that several calls share."""

from datetime import UTC, date, datetime
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from echochamber.errors import InputError
from echochamber.sources.sides import SPELLINGS, parse_side
from echochamber.text.times import from_seconds

MOST_ITEMS = 10_000
LARGEST_ID = 10**15


def name(longest: int = 500, *, shortest: int = 1, **options: Any) -> fields.String:
    """Short text that may be stored or looked up, which rules out NUL."""
    checks = [
        validate.Length(shortest, longest),
        validate.ContainsNoneOf("\0", error="Holds a NUL."),
    ]
    return _Name(validate=checks, **options)


def whole(least: int, most: int, **options: Any) -> fields.Integer:
    return _Whole(validate=validate.Range(least, most), **options)


def post_id(**options: Any) -> fields.Integer:
    return whole(0, LARGEST_ID, **options)


def share(**options: Any) -> fields.Float:
    return fields.Float(validate=validate.Range(0, 1), **options)


def choice(*choices: str, **options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(choices), **options)


def many(field: fields.Field, most: int = MOST_ITEMS, **options: Any) -> fields.List:
    return _Bounded(field, most, **options)


def about(description: str) -> dict[str, Any]:
    return {"metadata": {"description": description}}


class _Name(fields.String):
    """A site's own ids are often numbers."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return super()._deserialize(str(value) if type(value) is int else value, *args, **kwargs)


class _Whole(fields.Integer):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, float) and not value.is_integer():
            raise self.make_error("invalid")
        return super()._deserialize(value, *args, **kwargs)


class _Bounded(fields.List):
    """Its length is checked before its items, so that a refusal is quick."""

    def __init__(self, field: fields.Field, most: int, **options: Any) -> None:
        self._length = validate.Length(max=most)
        super().__init__(field, validate=self._length, **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return super()._deserialize(
            self._length(value) if isinstance(value, list) else value, *args, **kwargs
        )


class Moment(fields.Field):
    """An ISO 8601 date or time, in UTC unless it says otherwise, or seconds since 1970."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> date:
        try:
            if type(value) in (int, float):
                return from_seconds(value)
            if len(value) <= len("2027-01-31"):
                return date.fromisoformat(value)
            moment = datetime.fromisoformat(value)
            return moment.replace(tzinfo=moment.tzinfo or UTC)
        except (TypeError, ValueError, OverflowError, OSError) as error:
            raise ValidationError("Not a date like 2027-01-31 or 2027-01-31T09:00:00Z.") from error


class Seconds(fields.DateTime):
    """A stored time."""

    def _serialize(self, value: Any, *_: Any, **__: Any) -> str | None:
        return None if value is None else from_seconds(value).isoformat()


class Leaning(fields.Field):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> float | None:
        try:
            return parse_side(str(value))
        except InputError as error:
            raise ValidationError(str(error)) from error


def moment(**options: Any) -> Moment:
    return Moment(metadata={"type": "string", "description": Moment.__doc__}, **options)


def leaning() -> Leaning:
    return Leaning(
        allow_none=True, metadata={"type": ["string", "number"], "description": f"{SPELLINGS}."}
    )


class ReaderChoice(Schema):
    reader = name(200, **about("With the admin token: your site's own id for a reader."))


class Period(ReaderChoice):
    since = moment()
    until = moment()


class Filters(Period):
    source = many(
        name(2000),
        100,
        **about(
            "A source's number, title or SOURCE (an address needs the admin). May be repeated."
        ),
    )
    outlet = many(name(), 500, **about("May be repeated."))


class Side(Schema):
    value = fields.Float(allow_none=True, **about("From -1 to 1, or null if unknown."))
    label = fields.String()
    confidence = fields.Float()
    basis = choice("unknown", "estimated", "given", "reader", "axis")


class PostSummary(Schema):
    id = fields.Integer()
    external_id = fields.String(allow_none=True)
    title = fields.String(attribute="heading", **about("An untitled post's opening words."))
    url = fields.String(allow_none=True)
    outlet = fields.String(allow_none=True)
    published_at = Seconds(allow_none=True)
    story_id = fields.Integer(allow_none=True, **about("Null for a post in no story."))
