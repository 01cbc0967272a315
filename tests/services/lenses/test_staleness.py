import pytest

from echochamber.services.ingest import removal
from echochamber.services.lenses import fitting, staleness
from tests.helpers import add, post, posts

VIRUS = "virus outbreak lockdown vaccine masks quarantine"


@pytest.fixture
def fitted(library):
    ids = add(library, posts(each=100))
    fitting.ensure_a_lens(library)
    return ids


def test_a_few_more_posts_on_the_same_subjects_need_no_refit(library, fitted):
    add(library, [post("rent", n) for n in range(100, 160)])
    assert not staleness.is_outgrown(library)


def test_a_new_subject_brings_a_refit_that_knows_it(library, fitted):
    add(library, [{"id": n, "text": f"{VIRUS} {post('rent', n)['title']}"} for n in range(24)])
    assert fitting.refit_if_outgrown(library)
    assert any(
        set(label.split(", ")) <= set(VIRUS.split())
        for label in library.catalogs.get().lens.topics.labels
    )
    assert not staleness.is_outgrown(library)


def test_deletions_bring_a_refit(library, fitted):
    for post_id in list(fitted.values())[:8]:
        assert not staleness.is_outgrown(library)
        removal.delete_post(library, post_id)
    assert staleness.is_outgrown(library)


def test_a_library_that_is_replaced_gets_a_lens_in_its_own_language(library, fitted, load):
    removal.delete_source(library, "api")
    assert not staleness.is_outgrown(library)
    subjects = ("今天的天气很好，我们去公园散步", "政府宣布了新的经济政策和税收改革")
    load("new.jsonl", *({"text": f"{subjects[n % 2]}，第{n}篇"} for n in range(6)))
    assert fitting.refit_if_outgrown(library)
    assert library.catalogs.get().in_lens_languages.sum() == 6
