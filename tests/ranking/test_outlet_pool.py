import numpy as np

from echochamber.ranking.outlet_pool import OutletPool
from echochamber.ranking.sides import POLITICAL_WINGS, Side
from echochamber.ranking.variety import NO_OUTLET

RIGHT, LEFT, WIRE = [0.4, 0.9, 1], [-0.4, 0.9, 1], [0.4, 0.3, 1]
RECIPE, FOREIGN, FORUM = [0, 0.7, 0], [0.4, 0.9, 0], [np.nan] * 3
UNKNOWN = Side(None, "unknown", 0, "unknown", 3)


def estimate(leaning_scores, outlets=None):
    leaning_scores = np.array(leaning_scores)
    outlets = np.array(outlets or [0] * len(leaning_scores))
    return OutletPool.gather(leaning_scores, outlets).estimate(leaning_scores, outlets)


def shown(leaning_scores, outlets=None):
    return estimate(leaning_scores, outlets).describe(POLITICAL_WINGS)


def test_all_of_an_outlets_posts_show_one_side():
    [side] = set(shown([RIGHT] * 15 + [LEFT, RECIPE]))
    assert (side.label, side.basis) == ("right", "estimated")


def test_a_weak_estimate_is_shown_as_unknown_and_still_tilts():
    assert set(shown([LEFT] * 2)) == {UNKNOWN}
    assert estimate([LEFT] * 2).values[0] < 0


def test_the_centre_is_never_estimated():
    assert set(shown([LEFT, RIGHT] * 50)) == set(shown([WIRE] * 100)) == {UNKNOWN}


def test_a_faint_lean_stays_unknown_however_many_posts_show_it():
    assert set(shown([[0.1, 0.7, 1]] * 5000)) == {UNKNOWN}


def test_an_outlet_that_is_mostly_about_other_things_has_no_side():
    leaning_scores = [RIGHT] * 20 + [FOREIGN] * 80
    assert set(shown(leaning_scores)) == {UNKNOWN}
    assert estimate(leaning_scores).values[-1] == 0


def test_a_forum_post_takes_no_side_from_anywhere():
    sides = estimate([RIGHT] * 20 + [FORUM])
    assert (sides.wings()[-1], sides.values[-1]) == (3, 0)


def test_a_post_without_an_outlet_needs_strong_evidence_of_its_own():
    *usual, strident = shown([RIGHT] * 20 + [[-2.5, 1.5, 1]], [NO_OUTLET] * 21)
    assert (set(usual), strident.label) == ({UNKNOWN}, "left")
