"""Other outlets' versions of a story."""

import numpy as np

from echochamber.ranking.sides import Side
from echochamber.ranking.stories import same_story
from echochamber.services.query.neighbours import nearest_to_post
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store.posts import Post

_STORY_SHORTLIST = 60


def other_coverage(view: Viewpoint, post_id: int) -> list[tuple[Post, Side]]:
    """Other outlets' versions of a post's story."""
    catalog = view.catalog
    found = []
    for row in catalog.present_rows([post_id]):
        others = view.visible & ((catalog.outlets != catalog.outlets[row]) | (catalog.outlets < 0))
        rows = nearest_to_post(catalog, row, others, _STORY_SHORTLIST)
        overlap = view.subjects_at(np.append(rows, row)).overlap_with(len(rows))[:-1]
        rows = rows[same_story(overlap, catalog.published[rows] - catalog.published[row])]
        stored, sides = view.posts_at(rows), described_at(view, rows)
        found += [
            (stored[row], side) for row, side in zip(rows, sides, strict=True) if row in stored
        ]
    return found
