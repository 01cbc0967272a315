"""Pairs of posts that an editor has pinned or blocked as other views."""

import time
from typing import Literal

import sqlalchemy as sa

from echochamber.store.database import upsert
from echochamber.store.tables import pairings

State = Literal["pinned", "blocked"]

_POST = sa.bindparam("post", type_=sa.BigInteger)
_OF_POST = (
    sa.select(pairings)
    .where(
        (pairings.c.post_id == _POST)
        | ((pairings.c.other_id == _POST) & (pairings.c.state == "blocked"))
    )
    .order_by(pairings.c.set_at)
)


def of_post(connection: sa.Connection, post_id: int) -> dict[int, State]:
    """By the other post, the earliest first. A pin holds one way, and a block both ways."""
    rows = connection.execute(_OF_POST, {"post": post_id})
    return {row.other_id if row.post_id == post_id else row.post_id: row.state for row in rows}


def put(connection: sa.Connection, post_id: int, other_id: int, state: State | None) -> None:
    """None leaves the pair to the ranking again."""
    connection.execute(sa.delete(pairings).filter_by(post_id=post_id, other_id=other_id))
    reverse = sa.delete(pairings).filter_by(post_id=other_id, other_id=post_id)
    connection.execute(reverse if state == "blocked" else reverse.filter_by(state="blocked"))
    if state:
        row = {"post_id": post_id, "other_id": other_id, "state": state, "set_at": time.time()}
        upsert(connection, pairings, [row])
