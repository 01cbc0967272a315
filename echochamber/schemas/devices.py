"""Devices, and passwords for apps."""

from marshmallow import Schema, fields

from echochamber.schemas.common import about, choice


class AppLogin(Schema):
    id = fields.Integer(**about("The new device."))
    username = fields.String()
    password = fields.String(**about("It is shown only this once."))


class Device(Schema):
    id = fields.Integer()
    name = fields.String()
    kind = choice("browser", "app", "token", "earlier")
    seen_at = fields.DateTime(allow_none=True, **about("To five minutes. Null if never used."))
    is_admin = fields.Boolean()
    is_current = fields.Boolean(**about("Whether it made this call."))


class Devices(Schema):
    items = fields.List(fields.Nested(Device))
