"""Whose cookie is whose, and when a cookie or a link stops working."""

import hashlib
from datetime import timedelta

import pytest
from flask.sessions import SecureCookieSessionInterface

from echochamber.services.library import admin as keys
from echochamber.store import state
from echochamber.store.sessions import devices
from tests.helpers import ADMIN_TOKEN, Browser, add, new_reader, posts, text_of
from tests.linking import copy_of, is_admin, read, unlink


@pytest.fixture
def other_app(app, make_app, tmp_path):
    other = make_app(DATA_DIR=tmp_path / "other", DATABASE_URL="")
    add(other.extensions["library"], posts(1))
    return other


def with_the_same_cookies(browser, app):
    other = Browser(app)
    other.client._cookies = browser.client._cookies
    return other


def from_the_first_release(app, **contents):
    browser = Browser(app)
    signer = SecureCookieSessionInterface().get_signing_serializer(app)
    browser.client.set_cookie("echochamber", signer.dumps({"_permanent": True} | contents))
    return browser


def first_release_key(library, *post_ids):
    """A session as the migration leaves it."""
    reader = new_reader(library, *post_ids)
    with library.database.write() as connection:
        devices.add(connection, reader.id, "earlier", f"token {reader.id}")
    return devices.digest(f"token {reader.id}")


def admin_mark(app):
    return hashlib.sha256(f"{app.secret_key!r} {ADMIN_TOKEN}".encode()).hexdigest()


def test_two_libraries_on_one_host_keep_their_own_sessions(sample, browser, other_app):
    second = with_the_same_cookies(browser, other_app)
    browser.submit("/visits", post_id=1)
    second.submit("/visits", post_id=2)
    assert (read(browser), read(second)) == ([1], [2])


def test_the_first_releases_cookie_outlives_a_visit_to_another_library(sample, app, other_app):
    browser = from_the_first_release(app, reader=first_release_key(sample, 7))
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
    mark = admin_mark(app)
    browser, copy, other = (from_the_first_release(app, admin=mark, csrf_token=t) for t in "aab")
    assert is_admin(browser)
    browser.submit("/sign-out")
    assert [is_admin(one) for one in (browser, copy, other)] == [False, False, True]


def test_browsers_that_shared_a_first_release_cookie_are_unlinked_alone(sample, app):
    shared = {"reader": first_release_key(sample, 7), "admin": admin_mark(app)}
    laptop, phone = (from_the_first_release(app, **shared, csrf_token=t) for t in "ab")
    old_copy = copy_of(phone)
    assert read(laptop) == read(phone) == [7]
    unlink(laptop, phone)
    assert [(read(one), is_admin(one)) for one in (laptop, phone, old_copy)] == [
        ([7], True),
        ([], False),
        ([], False),
    ]


def test_the_first_releases_admin_with_a_history_becomes_the_owner(sample, app):
    mark = admin_mark(app)
    assert is_admin(from_the_first_release(app, admin=mark, csrf_token="never read anything"))
    for post_id in (7, 8):
        key = first_release_key(sample, post_id)
        assert read(from_the_first_release(app, reader=key, admin=mark)) == [post_id]
    assert read(Browser(app).sign_in()) == [7]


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
