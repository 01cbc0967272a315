"""Rankings, the word cloud, the report, and a site's batches of visits."""

from typing import Any

from marshmallow import Schema, fields, pre_load
from webargs.fields import DelimitedList

from echochamber.ranking.bridge import DEFAULT_CHALLENGE
from echochamber.schemas.analysis import text
from echochamber.schemas.common import (
    Filters,
    PostSummary,
    Side,
    about,
    choice,
    leaning,
    many,
    moment,
    name,
    post_id,
    share,
    whole,
)


class _JoinedIds(fields.String):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return DelimitedList(post_id()).deserialize(value)


def _strategy() -> fields.String:
    return choice("distance", "bridge", load_default="distance")


class ScoreQuery(Filters):
    strategy = _strategy()
    limit = whole(1, 1000, load_default=10)
    varied = fields.Boolean(load_default=False, **about("For `distance`: the page's shelf."))
    excluded = many(
        _JoinedIds(),
        data_key="exclude",
        **about("Post ids, repeated or joined by commas."),
    )
    challenge = share(**about("For `bridge`: overrides the reader's own setting."))
    lens = name(60, **about("Overrides the reader's own lens."))


class Score(PostSummary):
    score = fields.Float(**about("From 0 to 1."))
    percentile = fields.Float(**about("The share of eligible posts, to 100, that rank no higher."))
    reason = fields.String()
    distance = fields.Float(allow_none=True, **about("Null for `bridge`, and before any visit."))
    side = fields.Nested(Side)
    is_new = fields.Boolean()
    kind = fields.String(allow_none=True, **about("For `bridge`: `story` or `topic`."))
    read_id = fields.Integer(
        allow_none=True, **about("For `bridge`: the read post that it answers.")
    )


class Scores(Schema):
    lens = fields.String()
    items = fields.List(fields.Nested(Score))
    dissents = fields.List(
        fields.Dict(),
        **about("For `bridge`: a `post` that was read, and its strongest dissenting `comment`."),
    )


class Read(Schema):
    """Text alone, or an object that also says where it came from."""

    class Meta:
        unknown = "exclude"

    text = text(required=True)
    title = name(2000, shortest=0, allow_none=True)
    outlet = name(shortest=0, allow_none=True)
    leaning = leaning()

    @pre_load
    def from_text(self, data: Any, **_: Any) -> Any:
        return {"text": data} if isinstance(data, str) else data


class Candidate(Read):
    id = fields.Raw(required=True, metadata={"type": ["string", "integer"]})


class RerankRequest(Schema):
    history = many(
        fields.Nested(Read), 1000, load_default=list, **about("Texts, or objects. Oldest first.")
    )
    candidates = many(fields.Nested(Candidate), 5000, required=True)
    strategy = _strategy()
    limit = whole(1, 5000, **about("By default every candidate comes back."))
    challenge = share(load_default=DEFAULT_CHALLENGE)


class Reranked(Schema):
    id = fields.Raw()
    outlet = fields.String(allow_none=True)
    score = fields.Float()
    reason = fields.String()
    distance = fields.Float(allow_none=True)
    side = fields.Nested(Side)


class Reranking(Schema):
    items = fields.List(fields.Nested(Reranked))


class Cloud(Schema):
    items = fields.List(fields.Dict(), **about("Each has a `word` and a `size` from 1 to 5."))


class Breadth(Schema):
    posts = fields.Integer()
    diversity = fields.Float(**about("Mean cosine distance between positions."))
    topic_coverage = fields.Float(**about("The share of the lens's topics that has a post."))
    effective_topics = fields.Float(**about("How many equally read topics would be as varied."))
    sides = fields.Dict(**about("Counts `left`, `center`, `right` and `unknown`, and `evenness`."))
    outlets = fields.Dict(**about("`count`, `effective`, `herfindahl` and the `top` shares."))


class Profile(Breadth):
    lens = fields.String()
    centroid = fields.List(fields.Float(), allow_none=True)
    visit_count = fields.Integer()
    topics = fields.List(
        fields.Dict(), **about("`id`, `label`, `reads`, `read_share`, `available_share`.")
    )
    blind_spots = fields.List(fields.Dict(), **about("A `topic`, and a `post` to start on."))
    breadth_over_time = fields.List(fields.Dict())
    stories_read = fields.Integer()
    stories_from_several_sides = fields.List(
        fields.Integer(), **about("Those read from more than one side.")
    )
    crowd = fields.Dict(allow_none=True, **about("Only for a site's reader, among five others."))
    effective_topics_at_random = fields.Float(**about("For as many posts, drawn at random."))
    suggested_feeds = fields.List(fields.Dict())


class Audience(Breadth):
    readers = fields.Integer()
    median_reader_diversity = fields.Float()
    median_reader_topics = fields.Float()


class GivenList(Schema):
    post_ids = many(post_id(), load_default=list)
    external_ids = many(name(), load_default=list)


class SiteVisit(Schema):
    reader = name(200, required=True)
    post_id = post_id()
    external_id = name(**about("In place of `post_id`."))
    visited_at = moment(allow_none=True)


class SiteVisits(Schema):
    items = many(
        fields.Raw(allow_none=True, metadata={"type": "object"}),
        required=True,
        **about("Each has `reader`, `post_id` or `external_id`, and perhaps `visited_at`."),
    )


class Recorded(Schema):
    recorded = fields.Integer()
    problems = fields.List(fields.String())
