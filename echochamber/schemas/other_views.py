"""An article's other views, and an editor's say in them."""

from marshmallow import Schema, fields

from echochamber.schemas.common import (
    Filters,
    PostSummary,
    Seconds,
    Side,
    about,
    choice,
    name,
    post_id,
    whole,
)

ARTICLE_NAMES = ("url", "external_id", "post_id")


class ArticleQuery(Filters):
    class Meta:
        exclude = ("reader",)

    url = name(4000, **about("The article's address. It is never fetched."))
    external_id = name(**about("Your own id for it."))
    post_id = post_id()
    limit = whole(1, 20, load_default=5)


class PageQuery(ArticleQuery):
    """With the words of a page that the library may not have."""

    title = name(1000, shortest=0, load_default="")
    text = name(4000, shortest=0, load_default="")


class OtherView(PostSummary):
    excerpt = fields.String(attribute="opening")
    image_url = fields.String(allow_none=True)
    author = fields.String(allow_none=True)
    side = fields.Nested(Side)
    kind = choice("pinned", "story", "argument", "subject")
    reason = fields.String(**about("A sentence that can be printed under it."))


class OtherViews(Schema):
    items = fields.List(fields.Nested(OtherView), **about("Best first. It may be empty."))


class Pairing(Schema):
    state = choice("pinned", "blocked", required=True)


class ScheduledPost(Schema):
    id = fields.Integer()
    external_id = fields.String(attribute="record.external_id", allow_none=True)
    title = fields.String(attribute="record.title")
    text = fields.String(attribute="record.text")
    url = fields.String(attribute="record.url", allow_none=True)
    outlet = fields.String(attribute="record.outlet", allow_none=True)
    published_at = Seconds(attribute="due_at")
    scheduled = fields.Constant(True)


class ScheduledPosts(Schema):
    items = fields.List(fields.Nested(ScheduledPost), **about("The soonest first."))
