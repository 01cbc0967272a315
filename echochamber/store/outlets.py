"""Each spelling of an outlet that a post came with, and the outlet that it stands for."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict

import sqlalchemy as sa

from echochamber.sources.outlets import OutletDirectory, Spelling, choose_names, home_site, site_of
from echochamber.store import changes
from echochamber.store.database import Database, rows_where_in, upsert, where_in
from echochamber.store.posts import heading
from echochamber.store.tables import outlet_spellings, posts

_ARRIVALS = 100
_SPELLINGS = sa.select(outlet_spellings).order_by(outlet_spellings.c.spelling)
_UNNAMED = sa.select(outlet_spellings.c.spelling).where(outlet_spellings.c.outlet.is_(None))
_URLS = sa.select(posts.c.url).filter_by(given_outlet=sa.bindparam("spelling")).limit(50)


def directory(connection: sa.Connection) -> OutletDirectory:
    rows = connection.execute(_SPELLINGS)
    return OutletDirectory(
        [Spelling(spelling, site, name or spelling) for spelling, site, name in rows]
    )


def note_spellings(connection: sa.Connection, spellings: Collection[str]) -> dict[str, str]:
    """Each one's outlet. A new one stands for itself until it has been named."""
    rows = rows_where_in(connection, _SPELLINGS, outlet_spellings.c.spelling, list(spellings))
    known = {row.spelling: row.outlet for row in rows}
    upsert(
        connection,
        outlet_spellings,
        [{"spelling": one} for one in spellings if one not in known],
        keep_existing=True,
    )
    return {spelling: known.get(spelling) or spelling for spelling in spellings}


def post_counts(connection: sa.Connection) -> dict[str, int]:
    """By outlet, the largest first."""
    names, counts = directory(connection), Counter[str]()
    for spelling, count in _posts_by_spelling(connection).items():
        counts[names.name_of(spelling)] += count
    return dict(counts.most_common())


def latest_headlines(connection: sa.Connection, spellings: Sequence[str], count: int) -> list[str]:
    """Of those that arrived last, since sorting all of a large outlet's posts by date is slow."""
    arrivals = sa.select(posts.c.id).where(posts.c.given_outlet.in_(spellings))
    query = sa.select(posts.c.title, posts.c.opening).where(
        posts.c.id.in_(arrivals.order_by(posts.c.id.desc()).limit(_ARRIVALS)), ~posts.c.nsfw
    )
    return [
        heading(*row)
        for row in connection.execute(
            query.order_by(posts.c.dated_at.desc(), posts.c.id.desc()).limit(count)
        )
    ]


def name_new(database: Database) -> None:
    with database.read() as connection:
        is_due = bool(_unnamed(connection))
    if is_due:
        with database.write() as connection:
            name_afresh(connection)


def name_afresh(connection: sa.Connection) -> None:
    """Join each outlet's spellings under one name, after spellings have come or gone."""
    changes.lock_library(connection)
    _forget_unused(connection)
    new = _unnamed(connection)
    before = {one.spelling: one for one in directory(connection).spellings}

    def site(spelling: str) -> str | None:
        if spelling not in new:
            return before[spelling].site
        return site_of(spelling) or home_site(spelling, _some_urls(connection, spelling))

    # A name that is in use stays, though another spelling of it may become commoner.
    in_use = {one.outlet for one in before.values() if one.spelling not in new}
    spellings = sorted(_posts_by_spelling(connection), key=lambda spelling: spelling not in in_use)
    chosen = choose_names({spelling: site(spelling) for spelling in spellings})
    _rename(
        connection, [one for one in chosen if one.spelling in new or one != before[one.spelling]]
    )


def _unnamed(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(_UNNAMED))


def _some_urls(connection: sa.Connection, spelling: str) -> Sequence[str | None]:
    return connection.scalars(_URLS, {"spelling": spelling}).all()


def _posts_by_spelling(connection: sa.Connection) -> dict[str, int]:
    """By spelling, the commonest first."""
    total = sa.func.count()
    query = sa.select(posts.c.given_outlet, total).where(posts.c.given_outlet.isnot(None))
    rows = connection.execute(
        query.group_by(posts.c.given_outlet).order_by(total.desc(), posts.c.given_outlet)
    )
    return {row[0]: row[1] for row in rows}


def _forget_unused(connection: sa.Connection) -> None:
    is_used = sa.exists().where(posts.c.given_outlet == outlet_spellings.c.spelling)
    connection.execute(sa.delete(outlet_spellings).where(~is_used))


def _rename(connection: sa.Connection, spellings: Sequence[Spelling]) -> None:
    """Store the spellings, and move their posts to the outlets that they now stand for."""
    upsert(connection, outlet_spellings, list(map(asdict, spellings)))
    named = (
        sa.select(outlet_spellings.c.outlet)
        .filter_by(spelling=posts.c.given_outlet)
        .scalar_subquery()
    )
    misnamed = sa.select(posts.c.id).where(posts.c.outlet != named)
    rows = rows_where_in(
        connection, misnamed, posts.c.given_outlet, [one.spelling for one in spellings]
    )
    if ids := [row.id for row in rows]:
        change = changes.record(connection, ids)
        where_in(connection, sa.update(posts).values(outlet=named, change=change), posts.c.id, ids)
