"""Stories."""

from marshmallow import Schema, fields

from echochamber.schemas.common import LARGEST_ID, ReaderChoice, about, moment, whole
from echochamber.schemas.posts import SidedPost


class StoryListing(ReaderChoice):
    since = moment()
    blind = fields.Boolean(
        load_default=False, **about("Only those that the reader's usual side has not covered.")
    )
    limit = whole(1, 1000, load_default=20)
    cursor = whole(0, LARGEST_ID, load_default=0, **about("The last reply's `next_cursor`."))


class StoryPost(SidedPost):
    reprint_of = fields.Integer(allow_none=True, **about("The post that has the same report."))


class Story(Schema):
    id = fields.Integer()
    title = fields.String(**about("A typical headline, from the centre if there is one."))
    sides = fields.Dict(**about("Counts of outlets: `left`, `center`, `right` and `unknown`."))
    posts = fields.List(fields.Nested(StoryPost), **about("The most typical first."))


class StoryInFull(Story):
    phrases = fields.Dict(**about("What only the `left`, and only the `right`, says."))


class Stories(Schema):
    items = fields.List(fields.Nested(Story))
    next_cursor = fields.String(allow_none=True)
