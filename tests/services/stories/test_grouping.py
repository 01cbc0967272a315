import numpy as np
import pytest

from echochamber.panels.bundle import shipped
from echochamber.services.ingest import removal
from echochamber.services.jobs import upkeep
from echochamber.services.jobs.worker import Worker
from echochamber.services.reader import browsing
from echochamber.services.stories import clustering, grouping
from echochamber.services.stories.terms import Terms
from echochamber.store import stories
from echochamber.training.stories import replay
from tests.helpers import add
from tests.news import REPORTS, a_day, publish, report


def story_of(library, post_id):
    return browsing.open_post(library, post_id)[0].story_id


def groups(library, ids):
    found = {}
    for name, post_id in ids.items():
        found.setdefault(story_of(library, post_id), set()).add(name)
    return sorted(sorted(names) for story, names in found.items() if story)


def test_posts_on_one_event_are_a_story_and_the_rest_are_in_none(library):
    assert groups(library, a_day(library)) == [
        sorted(name for name in REPORTS if name.startswith(event))
        for event in ("ferry", "museum", "tunnel")
    ]


def test_the_same_words_weeks_later_are_another_event(library):
    ids = a_day(library) | publish(library, report("ferry-left", id="last year", hours_ago=9000))
    assert story_of(library, ids["last year"]) is None


def test_a_story_keeps_its_id_as_it_grows(library):
    ids = publish(
        library, *map(report, ("ferry-left", "ferry-right", "tunnel-left", "museum-right"))
    )
    ferry = story_of(library, ids["ferry-left"])
    ids |= publish(library, *map(report, ("tunnel-right", "ferry-center")))
    assert story_of(library, ids["ferry-left"]) == story_of(library, ids["ferry-center"]) == ferry
    assert story_of(library, ids["tunnel-left"]) not in (None, ferry)


def test_of_two_stories_that_merge_the_larger_keeps_its_id():
    before = np.array([7, 7, 3, 3, 3, 0, 0])
    assert clustering.inherit_ids([np.arange(5), np.array([5, 6])], before) == [3, 0]


def test_a_link_to_a_merged_story_leads_to_its_heir(library, api):
    ids = a_day(library)
    tunnel, ferry = (story_of(library, ids[name]) for name in ("tunnel-left", "ferry-left"))
    publish(library, *(report(f"ferry-{side}", id=f"tunnel-{side}") for side in ("left", "right")))
    assert api.get(f"/stories/{tunnel}")["id"] == ferry


def test_a_story_ends_when_one_post_is_left(library, api):
    ids = a_day(library)
    tunnel = story_of(library, ids["tunnel-left"])
    removal.delete_post(library, ids["tunnel-right"])
    assert story_of(library, ids["tunnel-left"]) is None
    api.get(f"/stories/{tunnel}", status=404)
    assert len(api.get("/stories")["items"]) == 2


@pytest.mark.parametrize(
    "titles",
    [
        (
            "Bundestag beschließt höheren Mindestlohn für das kommende Jahr",
            "Der Mindestlohn steigt: Bundestag stimmt für die Erhöhung im kommenden Jahr",
            "Die Bahn streicht wegen des Sturms alle Züge im Norden",
            "Wie man mit der Hefe ein gutes Brot für die Familie backt",
        ),
        (
            "央行宣布下调存款准备金率半个百分点",
            "存款准备金率下调半个百分点，央行今日宣布",
            "台风明天将在沿海登陆",
            "国家队在决赛中获胜",
        ),
    ],
)
def test_it_works_in_other_languages(library, titles):
    ids = publish(
        library, *({"id": n, "title": title, "outlet": f"o{n}"} for n, title in enumerate(titles))
    )
    assert groups(library, ids) == [["0", "1"]]


def test_an_outlets_boilerplate_makes_no_story(library):
    subjects = ("Rye loaves", "Comet sighted", "Bicycle thefts", "Chess final", "Wet harvest")
    footer = (
        "This exclusive piece appeared first on Gazette Daily Digest, subscribe for premium access."
    )
    blog = [
        {"id": title, "title": title, "text": footer, "outlet": "gazette"} for title in subjects
    ]
    ids = publish(library, *blog, *map(report, REPORTS))
    assert [story_of(library, ids[title]) for title in subjects] == [None] * 5


def test_a_new_batch_reads_only_the_posts_of_its_own_days(library, monkeypatch):
    a_day(library)
    read, real = [], stories.teasers
    monkeypatch.setattr(stories, "teasers", lambda *given: read.extend(given[1]) or real(*given))
    publish(library, report("ferry-left", id="another", outlet="other.example"))
    assert len(read) == len(REPORTS) + 1
    assert grouping.catch_up(library) == 0


def test_a_post_that_is_deleted_while_it_is_grouped_is_left_out(library, monkeypatch):
    ids, real = add(library, list(map(report, REPORTS))), clustering.originals

    def meanwhile(*given):
        monkeypatch.setattr(clustering, "originals", real)
        removal.delete_post(library, ids.pop("ferry-right"))
        return real(*given)

    monkeypatch.setattr(clustering, "originals", meanwhile)
    grouping.catch_up(library)
    assert groups(library, ids)[0] == ["ferry-center", "ferry-left", "ferry-reprint"]


def test_the_worker_groups_new_posts_unasked(library, monkeypatch):
    monkeypatch.setattr(upkeep, "_GROUPED_AFTER_SECONDS", 0)
    ids = add(library, list(map(report, REPORTS)))
    assert groups(library, ids) == []
    Worker(library).run_until_idle()
    assert len(groups(library, ids)) == 3


@pytest.mark.parametrize(
    ("name", "make"), [("roundups", replay.replay_teasers), ("headlines", replay.replay_headlines)]
)
def test_real_stories_that_were_not_trained_on_are_found(shared_data, name, make):
    posts = make(
        replay.read_labelled(shared_data / f"news/{name}.jsonl.xz"), np.random.default_rng(0)
    )
    found = np.arange(len(posts))
    for rows in clustering.cluster(
        Terms.of([post.teaser for post in posts]), found.copy(), shipped("stories")
    )[0]:
        found[rows] = rows[0]
    assert replay.b_cubed(found.tolist(), posts)[2] > 0.82
