"""Outlets and camps."""

from marshmallow import Schema, fields

from echochamber.schemas.common import about, name


class Camps(Schema):
    low = name(required=True, **about("The camp at -1."))
    high = name(required=True, **about("The camp at 1."))


class Placement(Schema):
    side = fields.Raw(
        required=True,
        allow_none=True,
        metadata={
            "type": ["string", "number"],
            "description": "A camp's name, center, or -1 to 1.",
        },
    )


class Outlet(Schema):
    name = fields.String()
    posts = fields.Integer()
    side = fields.Float(allow_none=True, **about("Where the admin has placed it, from -1 to 1."))
    label = fields.String()
    estimate = fields.Float(
        allow_none=True, **about("By the leaning model, where that is sure enough.")
    )
    suggested = fields.Float(
        allow_none=True, **about("By a starter pack: model-labelled, and not applied.")
    )
    headlines = fields.List(fields.String())


class Outlets(Schema):
    camps = fields.Nested(Camps)
    items = fields.List(fields.Nested(Outlet))
