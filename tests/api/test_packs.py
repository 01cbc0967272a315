"""The starter packs. Nothing here pulls: the app runs no jobs, and posts are published by hand."""

import pytest

from echochamber.services.ingest import subscriptions
from echochamber.sources.outlets import site_of
from echochamber.sources.specs import canonical_spec
from echochamber.sources.starter import country_packs
from tests.news import publish

PACKS = country_packs()
each_pack = pytest.mark.parametrize("code", PACKS)


def publish_from(library, sites):
    return publish(
        library,
        *({"id": site, "title": f"At {site}", "url": f"https://www.{site}/a"} for site in sites),
    )


def press(browser, label):
    [form] = browser.open("/outlets").xpath(f"//form[.//button[contains(., '{label}')]]")
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    fields.pop("csrf_token", None)
    browser.submit(form.action, **fields)


def test_only_the_american_pack_keeps_the_american_estimates():
    named = {code: pack.camps.are_named for code, pack in PACKS.items()}
    assert named == {"de": True, "in": True, "uk": True, "us": False}


@each_pack
def test_a_pack_has_as_many_feeds_in_each_camp_and_some_between(code):
    sides = [feed.side for feed in PACKS[code].feeds]
    assert set(sides) == {-1, -0.5, 0, 0.5, 1}
    assert sum(side < 0 for side in sides) == sum(side > 0 for side in sides) >= 5


@each_pack
def test_a_pack_repeats_no_feed_or_outlet_and_spells_them_as_a_library_does(code):
    urls = [feed.url for feed in PACKS[code].feeds]
    sites = [site for feed in PACKS[code].feeds for site in feed.sites]
    assert urls == list(dict.fromkeys(map(canonical_spec, urls)))
    assert sites == list(dict.fromkeys(map(site_of, sites)))


@each_pack
def test_a_packs_sides_apply_only_once_they_are_confirmed(library, api, browser, run, code):
    pack = PACKS[code]
    suggested = {site: feed.side for feed in pack.feeds for site in feed.sites}
    run("sources", "add", "--pack", code)
    saved = [entry.source for entry in subscriptions.listed(library)]
    assert {(one.spec, one.leaning) for one in saved} == {(one.url, None) for one in pack.feeds}
    publish_from(library, suggested)

    browser.sign_in()
    if pack.camps.are_named:
        assert api.get("/outlets")["camps"] == {"low": "left", "high": "right"}
        assert f"outlets camps {' '.join(pack.camps)}" in run("outlets", "list").output
        press(browser, f"Use {pack.camps.low} and {pack.camps.high}")
    listed = api.get("/outlets")["items"]
    assert {one["name"]: one["suggested"] for one in listed} == suggested
    assert {one["side"] for one in listed} == {None}

    press(browser, "Confirm")
    assert {one["name"]: one["side"] for one in api.get("/outlets")["items"]} == suggested


def test_other_camps_are_not_offered_for_a_pack_that_is_not_followed(library, run):
    publish_from(library, ["bbc.com"])
    assert "United Kingdom" not in run("outlets", "list").output
