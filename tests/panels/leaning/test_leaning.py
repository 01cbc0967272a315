import numpy as np
import pytest

from echochamber.errors import InputError
from echochamber.panels.leaning import read_leaning, training
from echochamber.services.corpora import counted_text
from echochamber.sources.files import read_posts
from echochamber.text.counts import count_words
from tests.helpers import write_lines


def directions(*texts, bundle=None):
    return read_leaning(count_words(texts), bundle)[:, 0]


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


def articles(outlets_a_side):
    return [
        {
            "text": f"senate vote {word} {side}paper{outlet}",
            "outlet": f"{side}paper{outlet}.example",
            "leaning": side,
        }
        for side, word in (("left", "pears"), ("center", "figs"), ("right", "plums"))
        for outlet in range(outlets_a_side)
        for _ in range(5)
    ]


def test_training_learns_shared_words_and_not_mastheads(tmp_path):
    bundle = training.train([write_lines(tmp_path / "news.jsonl", articles(6))])
    pears, plums = directions("senate vote pears", "senate vote plums", bundle=bundle)
    assert pears < 0 < plums
    assert not [word for word in bundle.facts["words"] if "paper" in word]


def test_training_needs_several_outlets_a_side(tmp_path):
    with pytest.raises(InputError, match="at least 3 outlets"):
        training.train([write_lines(tmp_path / "news.jsonl", articles(2))])
