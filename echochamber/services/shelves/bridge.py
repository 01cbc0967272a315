"""Same topic, other side."""

from dataclasses import replace

import numpy as np

from echochamber.ranking.bridge import Posts
from echochamber.ranking.interests import find_interests
from echochamber.ranking.sides import Basis, Sides
from echochamber.ranking.variety import top
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.neighbours import nearest
from echochamber.services.reader.sides import sides_at, sides_of, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import appeal
from echochamber.services.shelves.offers import bridge_offers
from echochamber.services.shelves.picks import Pick, make_picks, percentiles_by_rank
from echochamber.text.tfidf import unit_rows

_SHORTLIST = 200
_LOOK_FURTHER = 4
_SIDE_PULL = 0.15


def bridge_shelf(view: Viewpoint, limit: int, wanted: PostFilter = EVERYTHING) -> list[Pick]:
    """Only posts on the reader's topics, so it may be short."""
    catalog, history, allowed = view.catalog, view.history, view.offerable(wanted)
    if not (len(history) and allowed.any()):
        return []
    heard = sides_of(view, history)
    rows = _shortlist(view, heard, allowed, max(_SHORTLIST, 3 * limit))
    offers = bridge_offers(
        catalog.lens,
        Posts(view.history_subjects, heard, history.outlets),
        view.history_titles,
        Posts(view.subjects_at(rows), sides_at(view, rows), catalog.outlets_of(rows)),
        limit,
        view.preferences.challenge,
        appeal=appeal(view, rows),
        wing_names=wing_names(view),
    )
    offers = [replace(offer, index=int(rows[offer.index])) for offer in offers]
    return make_picks(view, offers, percentiles_by_rank(len(offers), allowed))


def _shortlist(view: Viewpoint, heard: Sides, allowed: np.ndarray, size: int) -> np.ndarray:
    """Each interest's nearest posts on the lens's axes, tilted to the side least heard on it."""
    if np.count_nonzero(allowed) <= size:
        return np.flatnonzero(allowed)
    topics = view.history.topic_vectors
    interests = find_interests(topics)
    if not interests:
        return np.empty(0, int)
    centres = unit_rows(np.array([topics[members].mean(axis=0) for members in interests]))
    reads = sum(map(len, interests))
    places = [size * len(members) // reads + 5 for members in interests]
    wanted = [_LOOK_FURTHER * count for count in places]
    near, cosines = zip(*nearest(view.catalog, centres, allowed, wanted), strict=True)
    starts = np.cumsum([len(rows) for rows in near])[:-1]
    everything = np.concatenate(near)
    sides = np.split(sides_at(view, everything).values, starts)
    appeals = np.split(appeal(view, everything) ** 0.25, starts)
    # Estimates are judged against the shortlist later, so they must not tilt it.
    evidence = heard.values * (heard.basis > Basis.ESTIMATED)
    chosen = []
    for number, members in enumerate(interests):
        lean = np.tanh(5 * (evidence[members].mean() + evidence.mean() / 2))
        pull = _SIDE_PULL * view.preferences.challenge * lean * sides[number]
        merit = (cosines[number] - pull) * appeals[number]
        chosen.append(near[number][top(merit, places[number])])
    return np.unique(np.concatenate(chosen))
