from datetime import date

import pytest

from echochamber.errors import InputError
from echochamber.services.ingest import importing
from echochamber.services.lenses import fitting
from echochamber.services.lenses.fitting import FitRequest
from echochamber.services.lenses.summaries import summarise
from echochamber.services.reader.viewpoint import viewpoint
from tests.helpers import TOPICS, add, new_reader, post, posts, write_lines


def topics_of(library, name=None):
    words = set(library.catalogs.get(name).lens.words)
    return {topic for topic, own in TOPICS.items() if words & set(own.split())}


def test_points_are_the_newest_from_each_source_in_turn(library, tmp_path):
    add(
        library,
        [post("rent", n, published_at="2020-01-01") for n in range(9)]
        + [post("space", n, published_at="2026-01-01") for n in range(9)],
    )
    old = [post("baking", n, published_at="2010-01-01") for n in range(9)]
    importing.import_file(library, write_lines(tmp_path / "old.jsonl", old), {})
    assert fitting.fit(library, FitRequest(points=8)).fitted_posts == 8
    assert topics_of(library) == {"space", "baking"}
    assert len(library.catalogs.get()) == 27


def test_a_named_lens_on_a_date_range_gives_examples_from_it(library, ids):
    dated = add(
        library,
        [
            post(topic, 20 + n, published_at="2020-05-05")
            for topic in ("rent", "space")
            for n in range(4)
        ],
    )
    fitting.fit(library, FitRequest(since=date(2020, 5, 1)), "may")
    axis = summarise(library, "may", examples=2).axes[0]
    assert topics_of(library, "may") == {"rent", "space"}
    assert {one.id for one in axis.low_posts + axis.high_posts} <= set(dated.values())
    assert topics_of(library) == set(TOPICS)


def test_a_reader_whose_lens_is_deleted_gets_the_default(library, ids):
    fitting.fit(library, FitRequest(axes=2), "mine")
    reader = new_reader(library, lens="mine")
    fitting.delete_lens(library, "mine")
    with viewpoint(library, reader) as view:
        assert view.catalog.stored.name == "default"


def test_the_default_lens_refits_once_the_library_has_grown_by_a_quarter(library, ids):
    add(library, [post("rent", n) for n in range(20, 27)])
    assert not fitting.refit_if_outgrown(library)
    add(library, [post("rent", 27)])
    assert fitting.refit_if_outgrown(library)
    assert fitting.every_lens(library)["default"].fitted_posts == 40


@pytest.mark.parametrize("how", ["options", "loaded"])
def test_a_lens_of_the_users_own_never_refits_by_itself(library, ids, tmp_path, how):
    fitting.fit(library, FitRequest(axes=3))
    if how == "loaded":
        fitting.save(library, "default", tmp_path / "saved")
        fitting.load(library, tmp_path / "saved")
    add(library, posts(each=30))
    assert not fitting.refit_if_outgrown(library)


def test_an_automatic_fit_does_not_replace_one_that_the_user_made_meanwhile(library, ids):
    def users_fit(_done, message):
        if message == "Placing posts":
            fitting.fit(library, FitRequest(axes=2))

    fitting.fit(library, FitRequest(), progress=users_fit, only_if_automatic=True)
    assert library.catalogs.get().lens.axes == 2


def test_a_refit_keeps_the_lenss_options(library):
    add(library, posts(published_at="2020-01-01"))
    fitting.fit(library, FitRequest(axes=3, since=date(2001, 1, 1)), "mine")
    assert fitting.refit(library, "mine").options == {"axes": 3, "since": "2001-01-01"}


def test_a_failed_fit_leaves_the_old_lens(library, ids):
    with pytest.raises(InputError, match="no words left"):
        fitting.fit(library, FitRequest(filtered=" ".join(TOPICS.values()).split()))
    assert topics_of(library) == set(TOPICS)
