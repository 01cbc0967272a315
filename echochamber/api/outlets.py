"""Outlets and camps."""

from typing import Any

from echochamber.api.calls import Calls
from echochamber.http.access import library
from echochamber.schemas import outlets as schemas
from echochamber.services.outlets import listing, placing
from echochamber.sources.sides import Camps

calls = Calls("camps", __name__, description="Who publishes the posts, and on which side.")


@calls.get("/outlets")
@calls.response(200, schemas.Outlets)
def list_outlets() -> listing.OutletPage:
    """List the outlets and their sides, the largest first."""
    return listing.list_outlets(library())


@calls.put("/outlets/<path:name>")
@calls.for_admin
@calls.arguments(schemas.Placement, as_kwargs=True)
@calls.response(204)
def place_outlet(name: str, side: Any) -> None:
    """Place an outlet for every reader, or with null take its side away."""
    placing.place(library(), {name: side})


@calls.put("/camps")
@calls.for_admin
@calls.arguments(schemas.Camps, as_kwargs=True)
@calls.response(200, schemas.Camps)
def name_camps(low: str, high: str) -> Camps:
    """Name the two camps. `left` and `right` bring the American estimates back."""
    return placing.name_camps(library(), low, high)
