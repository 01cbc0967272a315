"""Topics, and comparisons."""

from marshmallow import Schema, fields

from echochamber.schemas.common import (
    Filters,
    PostSummary,
    ReaderChoice,
    about,
    name,
    post_id,
    whole,
)
from echochamber.services.groups.comparing import MOST_POSTS
from echochamber.services.topics.renaming import LONGEST_NAME

_FACETS = "side, outlet, source, author, topic or a column's name"


class LensChoice(ReaderChoice):
    lens = name(60)


class PartQuery(Filters, LensChoice):
    q = name(1000, shortest=0, **about("A search."))
    topic = post_id()
    story = post_id()


class TopicQuery(LensChoice):
    by = name(load_default="outlet", **about(f"What `shares` is by: {_FACETS}."))


class TopicName(Schema):
    name = name(
        LONGEST_NAME,
        shortest=0,
        required=True,
        allow_none=True,
        **about("Null gives back its own."),
    )


class Topic(Schema):
    id = fields.Integer(**about("It stays the same through the refits that the topic survives."))
    name = fields.String()
    size = fields.Integer()
    share = fields.Float()


class Topics(Schema):
    lens = fields.String()
    items = fields.List(fields.Nested(Topic), **about("The largest first."))


class Share(Schema):
    name = fields.String()
    posts = fields.Integer(**about("Of this period or group, in the topic."))
    share = fields.Float(**about("Of all the period's or group's posts."))


class TopicInFull(Topic):
    phrases = fields.List(fields.String())
    typical_posts = fields.List(fields.Nested(PostSummary))
    story_ids = fields.List(fields.Integer())
    over_time = fields.List(fields.Nested(Share))
    shares = fields.List(fields.Nested(Share))


class CompareQuery(PartQuery):
    by = name(load_default="side", **about(f"period, {_FACETS}."))
    a = name(10_000, **about("A period is such as 2019, 2019-03 or 2019-03-01..2020."))
    b = name(10_000, **about("By default all the rest. With neither, the two camps."))
    limit = whole(1, 200, load_default=20)
    sample = whole(1, MOST_POSTS, **about("Read only this many of each group, drawn at random."))


class Finding(Schema):
    phrase = fields.String(attribute="difference.phrase")
    log_odds = fields.Float(attribute="difference.log_odds")
    low = fields.Float(attribute="difference.low", **about("With `high`, the 95% interval."))
    high = fields.Float(attribute="difference.high")
    posts = fields.Integer(attribute="difference.posts", **about("Of this group, that use it."))
    other_posts = fields.Integer(attribute="difference.other_posts")
    example = fields.String(attribute="difference.example")
    example_post_id = fields.Integer(attribute="post.id")


class Compared(Schema):
    name = fields.String()
    posts = fields.Integer()
    read = fields.Integer(**about("Fewer than `posts` in a sample."))
    estimated = fields.Integer(**about("Posts that are in this camp only by an estimate."))
    phrases = fields.List(fields.Nested(Finding), attribute="findings")


class Comparison(Schema):
    by = fields.String()
    a = fields.Nested(Compared)
    b = fields.Nested(Compared)
