import numpy as np
import pytest

from echochamber.panels.leaning import score_leaning
from echochamber.services.library.corpora import counted_text
from echochamber.sources.files.posts import read_posts
from echochamber.text.counts import count_words


def directions(*texts):
    return score_leaning(count_words(texts))[:, 0]


def test_framing_sets_the_direction():
    left, right = directions(
        "Senate Republicans falsely blame undocumented families, progressive organizers say.",
        "Senate Democrats push amnesty for illegal aliens while taxpayers foot the bill.",
    )
    assert left < 0 < right


@pytest.mark.parametrize(
    "text",
    [
        "An American classic: my liberal use of butter gets my family's vote for the best pie.",
        "The government lost a vote in parliament, and an election campaign now looks likely.",
        "Der Senat streitet über ein neues Gesetz.",
    ],
)
def test_other_text_has_no_side(text):
    assert np.isnan(directions(text)[0])


def test_under_one_imgur_post_in_twenty_has_a_side(shared_data):
    with (shared_data / "imgur" / "posts.jsonl.xz").open("rb") as file:
        texts = [counted_text(record) for record in read_posts(file, "posts.jsonl.xz")]
    assert np.mean(~np.isnan(directions(*texts))) < 0.05
