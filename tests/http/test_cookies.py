"""Whose cookie is whose, and when a cookie or a link stops working."""

import hashlib
from datetime import timedelta

import pytest
from flask.sessions import SecureCookieSessionInterface

from echochamber.services.library import admin as keys
from echochamber.store import state
from tests.helpers import ADMIN_TOKEN, Browser, add, new_reader, posts, text_of


@pytest.fixture
def other_app(app, make_app, tmp_path):
    other = make_app(DATA_DIR=tmp_path / "other", DATABASE_URL="")
    add(other.extensions["library"], posts(1))
    return other


def with_the_same_cookies(browser, app):
    other = Browser(app)
    other.client._cookies = browser.client._cookies
    return other


def copy_of(browser):
    copy = Browser(browser.client.application)
    copy.client._cookies = dict(browser.client._cookies)
    return copy


def from_the_first_release(app, **contents):
    browser = Browser(app)
    signer = SecureCookieSessionInterface().get_signing_serializer(app)
    browser.client.set_cookie("echochamber", signer.dumps({"_permanent": True} | contents))
    return browser


def read(browser):
    return [visit["post_id"] for visit in browser.client.get("/my-data.json").json["visits"]]


def is_admin(browser):
    return "Add a source" in text_of(browser.open("/sources"))


def test_two_libraries_on_one_host_keep_their_own_sessions(sample, browser, other_app):
    second = with_the_same_cookies(browser, other_app)
    browser.submit("/visits", post_id=1)
    second.submit("/visits", post_id=2)
    assert (read(browser), read(second)) == ([1], [2])


def test_the_first_releases_cookie_outlives_a_visit_to_another_library(sample, app, other_app):
    browser = from_the_first_release(app, reader=new_reader(sample, 7).key)
    with_the_same_cookies(browser, other_app).submit("/visits", post_id=2)
    assert read(browser) == [7]
    browser.client.delete_cookie("echochamber")
    assert read(browser) == [7]


def test_the_sign_in_link_is_spent_by_an_admin_too(library, app, browser):
    link = f"/sign-in/{keys.sign_in_code(library)}"
    browser.sign_in().open(link)
    stranger = Browser(app)
    stranger.open(link)
    assert (is_admin(browser), is_admin(stranger)) == (True, False)


def test_signing_out_ends_copies_of_the_cookie_and_no_other(app, browser):
    copy, other = copy_of(browser.sign_in()), Browser(app).sign_in()
    assert is_admin(copy)
    browser.sign_in().submit("/sign-out")
    assert copy_of(copy).client.get("/api/v1/sources").status_code == 401
    assert [is_admin(one) for one in (browser, copy, other)] == [False, False, True]
    assert (is_admin(browser.sign_in()), is_admin(copy)) == (True, False)


def test_the_first_releases_admin_stays_signed_in_until_they_sign_out(app):
    mark = hashlib.sha256(f"{app.secret_key!r} {ADMIN_TOKEN}".encode()).hexdigest()
    browser, copy, other = (from_the_first_release(app, admin=mark, csrf_token=t) for t in "aab")
    assert is_admin(browser)
    browser.submit("/sign-out")
    assert [is_admin(one) for one in (browser, copy, other)] == [False, False, True]


def test_a_carry_on_link_works_once(sample, app, browser):
    browser.submit("/visits", post_id=1)
    [link] = browser.submit("/settings").xpath("//input[@id='handover']/@value")
    phone, stranger = Browser(app), Browser(app)
    phone.submit(link)
    assert "has been used" in text_of(stranger.open(link, 404))
    stranger.submit(link, 404)
    assert (read(phone), read(stranger)) == ([1], [])


def test_a_spent_ticket_is_forgotten_only_once_it_has_expired(library):
    with library.database.write() as connection:
        state.spend(connection, "old", timedelta(minutes=-1))
        assert [state.spend(connection, "new", timedelta(minutes=1)) for _ in "12"] == [True, False]
        assert not state.is_spent(connection, "old")
