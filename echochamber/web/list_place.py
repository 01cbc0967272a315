"""The list that a post was opened from. It travels in the post's address, so it needs no script."""

import re
from dataclasses import dataclass
from typing import Any

from flask import request, url_for

_POST_ID = re.compile(r"\b[0-9]{1,15}\b")
_NEIGHBOURS = 100


@dataclass(frozen=True)
class ListPlace:
    address: str
    before: list[int]
    post_id: int
    after: list[int]
    """The list's posts, as they stood when it was left."""
    more: str | None
    """The address of the list's next page."""

    @property
    def among(self) -> str:
        return "-".join(map(str, (*self.before, self.post_id, *self.after)))

    @property
    def is_on_the_map(self) -> bool:
        return self.address == url_for("reading.home")


def is_our_address(address: str) -> bool:
    return address[:1] == "/" and address[1:2] not in ("/", "\\") and address.isprintable()


def list_place(post_id: int) -> ListPlace | None:
    """As this request's address or form has it."""
    address, more = request.values.get("list", ""), request.values.get("more", "")
    if not is_our_address(address):
        return None
    named = _POST_ID.findall(" ".join(request.values.getlist("among")))
    ids = list(dict.fromkeys(map(int, named)))
    if post_id not in ids:
        ids.insert(0, post_id)
    place = ids.index(post_id)
    return ListPlace(
        address,
        ids[:place][-_NEIGHBOURS:],
        post_id,
        ids[place + 1 :][:_NEIGHBOURS],
        more if is_our_address(more) else None,
    )


def post_address(post_id: int, endpoint: str = "reading.post", **query: Any) -> str:
    """One that remembers the list."""
    if place := list_place(post_id):
        query |= {"list": place.address, "among": place.among, "more": place.more}
    return url_for(endpoint, post_id=post_id, **query)
