import pytest

from echochamber.errors import InputError
from echochamber.panels.leaning import score_leaning
from echochamber.text.counts import count_words
from echochamber.training.leaning import trainer
from tests.helpers import write_lines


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
    bundle = trainer.train([write_lines(tmp_path / "news.jsonl", articles(6))])
    pears, plums = score_leaning(count_words(["senate vote pears", "senate vote plums"]), bundle)[
        :, 0
    ]
    assert pears < 0 < plums
    assert not [word for word in bundle.facts["words"] if "paper" in word]


def test_training_needs_several_outlets_a_side(tmp_path):
    with pytest.raises(InputError, match="at least 3 outlets"):
        trainer.train([write_lines(tmp_path / "news.jsonl", articles(2))])
