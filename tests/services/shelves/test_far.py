import re
import time
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from echochamber.services.ingest import importing
from echochamber.services.lenses import fitting, staleness
from echochamber.services.query.filters import PostFilter
from echochamber.services.reader import browsing, visiting
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.shelves import freshness
from echochamber.sources.sample import sample_posts
from tests.helpers import add, names, new_reader, picks, post, unread_of, write_lines

GERMAN = (
    "Die Regierung plant ein neues Gesetz für das kommende Jahr, sagte die Ministerin am Abend."
)


def position(library, post_id):
    return np.array(browsing.standing(library, Reader(), post_id)[0])


def centroid(library, reader):
    with viewpoint(library, reader) as view:
        return view.centroid


def everything(library, reader, **options):
    return picks(library, reader, limit=1000, vary=False, **options)


def test_scores_are_distances_from_the_centroid_over_the_largest(library, ids):
    first, second = ids["rent-0"], ids["space-0"]
    centre = (position(library, first) + 2 * position(library, second)) / 3
    unread = set(ids.values()) - {first, second}
    expected = sorted(
        (np.linalg.norm(position(library, key) - centre) for key in unread), reverse=True
    )
    found = everything(library, new_reader(library, first, second))
    assert [pick.distance for pick in found] == pytest.approx(expected)
    assert [pick.score for pick in found] == pytest.approx(np.array(expected) / expected[0])
    assert [pick.percentile for pick in found[:2]] == pytest.approx([100, 100 * 29 / 30])


def test_a_revisit_makes_the_post_the_newest(library, ids):
    a, b = ids["rent-0"], ids["space-0"]
    assert centroid(library, new_reader(library, a, b, a)) == pytest.approx(
        centroid(library, new_reader(library, b, a))
    )


def test_visits_survive_a_refit(library, ids):
    reader = new_reader(library, ids["rent-0"])
    fitting.fit(library, fitting.FitRequest(axes=3))
    assert centroid(library, reader) == pytest.approx(position(library, ids["rent-0"]))
    assert len(centroid(library, reader)) == 3


def test_the_pages_shelf_is_not_of_one_kind(library, ids):
    found = names(picks(library, new_reader(library, ids["rent-0"]), limit=3))
    assert {name.partition("-")[0] for name in found} == {"baking", "space", "cycling"}


def test_a_newcomer_gets_one_of_each_topic(library, ids):
    assert len({name.partition("-")[0] for name in names(picks(library, Reader(), limit=4))}) == 4


def test_a_reason_names_phrases_that_the_post_really_has(sample):
    found = picks(sample, sample_reader(sample, "immigration-1"), limit=20)
    named = {
        pick.post.id: about[1]
        for pick in found
        if (about := re.match(r"About (.*), far from", pick.reason))
    }
    assert named
    for post_id, phrases in named.items():
        post, content = browsing.open_post(sample, post_id)
        for phrase in phrases.split(" and "):
            assert (
                re.sub("^(the|an?) ", "", phrase).lower() in f"{post.title} {content.text}".lower()
            )


def test_a_thin_post_is_not_offered_unless_its_source_has_only_titles(library, ids, tmp_path):
    add(library, [{"id": "stub", "title": "orbit", "text": "rocket"}])
    importing.import_file(
        library, write_lines(tmp_path / "t.jsonl", [{"id": "title", "title": "orbit"}]), {}
    )
    offered = names(everything(library, new_reader(library, ids["rent-0"])))
    assert "title" in offered
    assert "stub" not in offered


def test_nsfw_posts_are_offered_only_on_request(library, ids):
    add(library, [post("space", 99, nsfw=True)])
    assert "space-99" not in names(everything(library, new_reader(library, ids["rent-0"])))
    assert "space-99" in names(
        everything(library, new_reader(library, ids["rent-0"], show_nsfw=True))
    )


def test_another_language_is_offered_only_to_those_who_choose_it(sample):
    english = [
        {"id": one.external_id, "title": one.title, "text": one.text} for one in sample_posts()
    ]
    ids = add(
        sample,
        english
        + [
            {"id": f"de-{n}", "text": f"{GERMAN} Haushalt Steuer Bund Land Stadt Wahl wort{n}"}
            for n in range(3)
        ],
    )
    fitting.ensure_a_lens(sample)
    assert "de-0" not in names(everything(sample, new_reader(sample, ids["immigration-1"])))
    reader = new_reader(sample, ids["immigration-1"], languages=["English", "DE"])
    assert not staleness.is_outgrown(sample)
    assert "de-0" in names(everything(sample, reader))


@pytest.mark.parametrize("strategy", ["distance", "bridge"])
def test_dismissed_and_muted_posts_leave_both_shelves(library, ids, strategy):
    extra = add(
        library,
        [
            post("rent", 20),
            post("rent", 21, outlet="Loud.example"),
            post("rent", 22, title="Royal wedding"),
        ],
    )
    assert set(extra) <= set(
        names(picks(library, new_reader(library, ids["rent-0"]), strategy, 100))
    )
    reader = new_reader(
        library,
        ids["rent-0"],
        muted_outlets=["https://www.loud.example/"],
        muted_words=["royal weddings"],
    )
    visiting.mark(library, reader, extra["rent-20"], "dismissed", on=True)
    assert not set(extra) & set(names(picks(library, reader, strategy, 100)))
    unread = unread_of(library, reader)
    assert unread.total == len(unread.items) == 31


def test_filters_keep_both_end_days(library, ids):
    days = ["2020-01-01T23:59:00Z", "2020-01-02", "2020-01-03T23:59:00Z", "2020-01-04"]
    add(library, [post("space", 20 + n, published_at=day) for n, day in enumerate(days)])
    wanted = PostFilter(since=date(2020, 1, 2), until=date(2020, 1, 3))
    found = everything(library, new_reader(library, ids["rent-0"]), wanted=wanted)
    assert sorted(names(found)) == ["space-21", "space-22"]
    assert found[0].score == 1


def test_a_custom_axis_rescores_the_posts(library, ids):
    add(library, [post("rent", 20, title="quokka quokka quokka"), post("rent", 21, title="quokka")])
    reader = new_reader(library, ids["rent-0"], x_axis="quokka:1", y_axis="quokka:1")
    found = everything(library, reader)
    assert names(found[:2]) == ["rent-20", "rent-21"]
    assert "more about quokka" in found[0].reason


def test_lens_distance_breaks_ties_on_custom_axes(library, ids):
    add(library, [post("rent", 20, title="quokka")])
    plain = names(everything(library, new_reader(library, ids["rent-0"])))
    custom = names(
        everything(library, new_reader(library, ids["rent-0"], x_axis="quokka", y_axis="quokka"))
    )
    assert custom[1:] == [name for name in plain if name != "rent-20"]


def test_what_arrived_since_the_last_visit_leads_the_shelf(library, ids):
    reader = new_reader(library, ids["rent-0"])
    add(library, [post("space", 50)])
    first = picks(library, reader)[0]
    assert (first.post.external_id, first.is_new) == ("space-50", True)


def test_a_busy_source_does_not_bury_a_quiet_one(library, ids, tmp_path):
    reader = new_reader(library, ids["rent-0"])
    add(library, [post("space", n, outlet="busy") for n in range(100, 500)])
    importing.import_file(
        library, write_lines(tmp_path / "q.jsonl", [post("cycling", 50, outlet="quiet")]), {}
    )
    assert "cycling-50" in names(picks(library, reader))


def test_a_pick_that_was_passed_over_fades_by_the_next_sitting(library, ids, monkeypatch):
    reader = new_reader(library, ids["rent-0"])
    shown = picks(library, reader, limit=3)
    with viewpoint(library, reader) as view:
        times = freshness.new_showings(view, [pick.post.id for pick in shown])
    freshness.record_showings(library, reader, times)
    assert names(picks(library, reader, limit=3)) == names(shown)
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert not set(names(picks(library, reader, limit=3))) & set(names(shown))


def test_a_backdated_visit_takes_its_place_in_time(library, ids):
    a, b = ids["rent-0"], ids["space-0"]
    reader = new_reader(library, b)
    visiting.visit(library, reader, a, datetime.now(UTC) - timedelta(days=1))
    assert centroid(library, reader) == pytest.approx(centroid(library, new_reader(library, a, b)))


@pytest.mark.parametrize(
    "chosen", [{}, {"languages": ["de"]}, {"muted_words": ["rocket"], "muted_outlets": ["LOUD"]}]
)
def test_unread_lists_exactly_what_may_be_offered(library, ids, chosen):
    add(library, [{"text": GERMAN}, post("rent", 30, outlet="Loud"), post("rent", 31, nsfw=True)])
    reader = new_reader(library, ids["rent-0"], **chosen)
    visiting.mark(library, reader, ids["rent-1"], "dismissed", on=True)
    unread = unread_of(library, reader)
    with viewpoint(library, reader) as view:
        assert sorted(one.id for one in unread.items) == view.catalog.ids[view.offerable()].tolist()
    assert unread.total == len(unread.items)
    assert "de" in {one.language for one in unread.items}


def sample_reader(sample, *names):
    found = (browsing.list_posts(sample, Reader(), external_id=name).items[0] for name in names)
    return new_reader(sample, *(one.id for one in found))


def test_what_a_reading_centres_on_comes_from_what_was_read(sample):
    reader = sample_reader(sample, *(f"border-fence-{n}" for n in range(1, 7)))
    assert all(
        "centres on" in pick.reason and "fence" in pick.reason for pick in picks(sample, reader)
    )


def test_a_scattered_reading_is_said_to_centre_on_nothing(sample):
    reader = sample_reader(sample, "baking-1", "border-fence-1", "insulin-cap-1", "phone-ban-1")
    assert not any("centres on" in pick.reason for pick in picks(sample, reader))


def test_a_subject_that_was_just_read_is_not_on_the_far_shelf(library, ids):
    reader = new_reader(library, ids["space-0"], *(ids[f"rent-{n}"] for n in range(6)))
    assert {name.partition("-")[0] for name in names(picks(library, reader, limit=12))} == {
        "baking",
        "cycling",
    }
