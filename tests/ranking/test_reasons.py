import pytest

from echochamber.ranking.reasons import story_reason
from echochamber.ranking.sides import POLITICAL_WINGS, Side


@pytest.mark.parametrize(("fit", "link"), [(0.9, "The same story as"), (0.4, "Closely related to")])
def test_a_doubtful_match_is_not_called_the_same_story(fit, link):
    side = Side(1, "right", 1, "given", 2)
    reason = story_reason("Ferry strike", fit, side, POLITICAL_WINGS, is_opposed=True)
    assert reason == f"{link} “Ferry strike”, from the right."
