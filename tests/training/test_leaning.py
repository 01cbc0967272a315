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


def story(name, *words):
    return [{"text": f"senate vote {word}", "gold_story": name} for word in words]


def test_a_word_that_all_versions_of_stories_share_loses_its_side(tmp_path):
    news = write_lines(tmp_path / "news.jsonl", articles(6))
    told = [one for n in range(20) for one in story(str(n), "plums", "plums figs", "plums pears")]
    stories = write_lines(tmp_path / "stories.jsonl", told)

    def plums_against_pears(*paths):
        bundle = trainer.train(paths)
        weights = dict(zip(bundle.facts["words"], bundle.arrays["weights"][:, 0], strict=True))
        return abs(weights["plums"] / weights["pears"])

    assert plums_against_pears(news, stories) < plums_against_pears(news) / 2


def test_a_story_with_no_sides_needs_three_versions(tmp_path):
    records = articles(6) + story("strike", "pears", "plums")
    with pytest.raises(InputError, match=r"the story strike .* needs three versions"):
        trainer.train([write_lines(tmp_path / "news.jsonl", records)])
