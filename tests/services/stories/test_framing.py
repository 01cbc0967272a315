from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.stories.framing import _theirs_alone
from echochamber.services.stories.telling import tell_one
from echochamber.store import stories
from echochamber.text.phrases import Wording
from tests.helpers import new_reader
from tests.news import REPORTS, a_day

SHORT = "Court rebuffs the FTC\nA judge threw out a suit from the FTC, and the FTC may appeal."
LONG = (
    "Court rebuffs the Federal Trade Commission\n"
    "A judge threw out a suit from the Federal Trade Commission, which may appeal."
)


def test_an_abbreviation_is_no_difference_in_wording():
    assert _theirs_alone([Wording.of(SHORT)], LONG, "") == []
    assert _theirs_alone([Wording.of(LONG)], SHORT, "") == []
    assert _theirs_alone([Wording.of(LONG)], "A judge threw out a suit.", "") != []


def test_a_story_counts_the_posts_that_a_mute_hides(library):
    ids = a_day(library)
    assert "union bosses" in " ".join(REPORTS["ferry-right"]).lower()
    with viewpoint(library, new_reader(library, muted_words=["union bosses"])) as view:
        [member] = stories.memberships(view.connection, [ids["ferry-left"]]).values()
        story = tell_one(view, member.story_id)
    assert (story.hidden, story.outlets_by_wing[2], story.from_wing(2)) == (1, 1, None)
