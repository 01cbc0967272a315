"""Same topic, other side."""

from dataclasses import replace

import numpy as np

from echochamber.ranking.bridge import Posts, word_worth
from echochamber.ranking.interests import find_interests
from echochamber.ranking.sides import Basis, Sides
from echochamber.ranking.variety import top
from echochamber.ranking.versions import nearness
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.neighbours import nearest
from echochamber.services.reader.sides import sides_at, sides_of, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import appeal
from echochamber.services.shelves.offers import Offer, bridge_offers
from echochamber.services.shelves.picks import Pick, make_picks, percentiles_by_rank
from echochamber.services.shelves.versions import other_versions
from echochamber.text.tfidf import unit_rows

_SHORTLIST = 200
_LOOK_FURTHER = 4
_SIDE_PULL = 0.15
_ONCE_ANSWERED = 0.4


def bridge_shelf(view: Viewpoint, limit: int, wanted: PostFilter = EVERYTHING) -> list[Pick]:
    """Other versions of the stories that were read, and then their topics. It may be short."""
    allowed = view.offerable(wanted)
    if not (len(view.history) and allowed.any()):
        return []
    versions, considered = other_versions(view, allowed, limit)
    unconsidered = allowed.copy()
    unconsidered[considered] = False
    on_topic = _topic_offers(
        view, unconsidered, limit - len(versions), [one.read or 0 for one in versions]
    )
    ceiling = versions[-1].score if versions else 1
    offers = versions + [replace(offer, score=ceiling * offer.score) for offer in on_topic]
    return make_picks(view, offers, percentiles_by_rank(len(offers), allowed))


def _topic_offers(
    view: Viewpoint, allowed: np.ndarray, limit: int, answered: list[int]
) -> list[Offer]:
    if not (limit and allowed.any()):
        return []
    catalog, history, heard = view.catalog, view.history, sides_of(view, view.history)
    rows = _shortlist(view, heard, allowed, max(_SHORTLIST, 3 * limit))
    unread = Posts(view.subjects_at(rows), sides_at(view, rows), catalog.outlets_of(rows))
    offers = bridge_offers(
        catalog.lens,
        (Posts(view.history_subjects, heard, history.outlets), view.history_wordings),
        (unread, lambda places: view.wordings_at(rows[list(places)].tolist())),
        limit,
        view.preferences.challenge,
        appeal=appeal(view, rows),
        timeliness=_timeliness(view, rows, answered),
        worth=word_worth(catalog.lens.word_weights, len(allowed)),
        wing_names=wing_names(view),
    )
    return [replace(offer, index=int(rows[offer.index])) for offer in offers]


def _timeliness(view: Viewpoint, rows: np.ndarray, answered: list[int]) -> np.ndarray:
    """A read whose story has no other version may have one that the grouping has missed."""
    history, published = view.history, view.catalog.published
    read_at = history.combine(published, lambda: np.array(np.nan))
    timeliness = np.nan_to_num(nearness((published[rows, None] - read_at) / 86_400))
    timeliness[:, answered] *= _ONCE_ANSWERED
    return timeliness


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
