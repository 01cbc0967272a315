import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from echochamber.errors import InputError
from echochamber.notebook import TextLens, rank
from echochamber.services.lenses import fitting
from tests.helpers import add, posts

RECORDS = posts()
TEXTS = [f"{record['title']}\n{record['text']}" for record in RECORDS]
TOPICS = [record["id"].partition("-")[0] for record in RECORDS]


def test_it_works_in_a_pipeline():
    pipeline = make_pipeline(TextLens(axes=3), LogisticRegression())
    assert cross_val_score(pipeline, TEXTS, TOPICS, cv=2).min() == 1


def test_it_gives_the_apps_positions(library):
    add(library, RECORDS)
    fitting.ensure_a_lens(library)
    np.testing.assert_allclose(
        TextLens().fit_transform(TEXTS), library.catalogs.get().positions, atol=1e-4
    )


def test_a_lens_saved_here_loads_in_the_app_and_back(library, tmp_path):
    lens = TextLens(axes=3).fit(TEXTS)
    lens.save(tmp_path / "in.lens")
    fitting.load(library, tmp_path / "in.lens")
    fitting.save(library, "default", tmp_path / "out.lens")
    np.testing.assert_array_equal(
        TextLens.load(tmp_path / "out.lens").transform(TEXTS), lens.transform(TEXTS)
    )


def test_ranking_under_a_fitted_lens_puts_the_read_topic_last():
    ranked = rank(TEXTS[:2], TEXTS[2:], lens=TextLens().fit(TEXTS))
    assert {TOPICS[2 + one.index] for one in ranked[-6:]} == {"baking"}


@pytest.mark.parametrize(
    "texts", ["one string", ["fine", float("nan"), "fine"], np.array([["a"], ["b"]])]
)
def test_anything_but_a_list_of_strings_is_refused(texts):
    with pytest.raises(InputError):
        TextLens().fit(texts)
