"""Sessions, visits and preferences."""

from marshmallow import Schema, fields, validate

from echochamber.schemas.common import (
    ReaderChoice,
    about,
    choice,
    many,
    moment,
    name,
    post_id,
    share,
    whole,
)
from echochamber.services.reader.preferences import MOST_MUTED, MOST_QUESTIONS

_AXIS = about("An axis's number, or words with weights such as `trump:1 obama:-1`.")


class Token(Schema):
    token = fields.String()


class NewVisit(Schema):
    post_id = post_id(required=True)
    visited_at = moment()


class VisitListing(ReaderChoice):
    limit = whole(1, 10_000, load_default=100)


class Visited(Schema):
    id = fields.Integer()
    post_id = fields.Integer(allow_none=True, **about("Null for a page from an uploaded history."))


class Visit(Visited):
    visited_at = fields.DateTime()
    title = fields.String(allow_none=True)
    url = fields.String(allow_none=True)
    outlet = fields.String(allow_none=True)


class Visits(Schema):
    items = fields.List(fields.Nested(Visit))


class PreferenceChanges(Schema):
    lens = name(60, allow_none=True)
    x_axis = name(**_AXIS)
    y_axis = name(**_AXIS)
    map_view = choice("axes", "topics")
    colour = name(**about("What the map's dots show."))
    divide = name(shortest=0, **about("Words with weights that take the place of left and right."))
    challenge = share(**about("From 0, familiar, to 1, challenging."))
    show_nsfw = fields.Boolean()
    languages = many(name(10), 50, **about("Codes such as `en`. Empty means all of them."))
    muted_words = many(name(100), MOST_MUTED)
    muted_outlets = many(name(), MOST_MUTED)
    outlet_sides = fields.Dict(name(), fields.Float(validate=validate.Range(-1, 1)))
    questions = many(name(), MOST_QUESTIONS)


class OutletChoice(Schema):
    outlet = name(required=True)
    choice = name(20, required=True)


class QuestionChoice(Schema):
    question = name(shortest=0, required=True)
    post_id = post_id()


class Upload(Schema):
    file = fields.Raw(metadata={"type": "string", "format": "binary"})


class HistoryTally(Schema):
    matched = fields.Integer(**about("Links that became visits to stored posts."))
    private = fields.Integer(**about("Links that count by their titles and outlets."))
    repeated = fields.Integer()
    problems = fields.List(fields.String())


class Feed(Schema):
    url = fields.String()
