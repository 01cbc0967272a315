"""What a person does to link, check and unlink devices."""

from tests.helpers import Browser, text_of


def read(browser):
    return [visit["post_id"] for visit in browser.client.get("/my-data.json").json["visits"]]


def is_admin(browser):
    return browser.client.get("/api/v1/sources").status_code == 200


def copy_of(browser):
    copy = Browser(browser.client.application)
    copy.client._cookies = dict(browser.client._cookies)
    return copy


def press_on(browser, address, status=200, **fields):
    """Submit the page's own form, which a browser that is locked out of Settings can do too."""
    token = browser.open(address).xpath("//input[@name='csrf_token']/@value")[0]
    reply = browser.client.post(address, data={"csrf_token": token} | fields, follow_redirects=True)
    assert reply.status_code == status, reply.text
    return browser


def linked_to(browser, user_agent="A test"):
    [link] = browser.submit("/settings").xpath("//input[@id='handover']/@value")
    other = Browser(browser.client.application)
    other.client.environ_base["HTTP_USER_AGENT"] = user_agent
    return press_on(other, link)


def unlink(browser, other):
    listed = other.client.get("/api/v1/devices").json["items"]
    [device] = [one["id"] for one in listed if one["is_current"]]
    assert "is unlinked" in text_of(browser.submit(f"/devices/{device}/unlink"))


def app_password(browser):
    page = browser.submit("/settings", app=1)
    return page.xpath("//input[@id='app-username' or @id='app-password']/@value")


def log_in(app, username, password, user_agent="A test", **environ):
    return app.test_client().post(
        "/accounts/ClientLogin",
        data={"Email": username, "Passwd": password},
        headers={"User-Agent": user_agent},
        environ_base=environ,
    )
