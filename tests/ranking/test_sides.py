import numpy as np

from echochamber.ranking.sides import POLITICAL_WINGS, OutletPool
from echochamber.ranking.variety import NO_OUTLET

RIGHT, LEFT, NOT_POLITICAL = [0.4, 0.9], [-0.4, 0.9], [np.nan, np.nan]


def estimate(leaning_scores, outlets):
    leaning_scores, outlets = np.array(leaning_scores), np.array(outlets)
    return (
        OutletPool.gather(leaning_scores, outlets)
        .estimate(leaning_scores, outlets)
        .describe(POLITICAL_WINGS)
    )


def test_a_stray_article_takes_its_outlets_side():
    assert estimate([RIGHT] * 9 + [LEFT], [0] * 10)[-1].label == "right"


def test_few_articles_give_less_confidence_and_a_milder_side():
    *_, many, one = estimate([RIGHT] * 11, [0] * 10 + [1])
    assert one.confidence < many.confidence
    assert 0 < one.value < many.value


def test_a_recipe_in_a_partisan_outlet_has_no_side():
    assert estimate([RIGHT] * 9 + [NOT_POLITICAL], [0] * 10)[-1].value is None


def test_posts_without_an_outlet_are_never_pooled():
    assert estimate([RIGHT] * 9 + [LEFT], [NO_OUTLET] * 10)[-1].value < 0
