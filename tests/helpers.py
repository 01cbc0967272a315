"""Clients, records and processes that many tests share. All text here is model-written."""

import json
import random
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import lxml.html
import urllib3

from echochamber.services.ingest import importing
from echochamber.services.reader import preferences, sessions, visiting
from echochamber.services.reader.unread import Scope, read_state
from echochamber.services.reader.unread_pages import unread_page
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.services.shelves.choosing import shelf

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
ADMIN_TOKEN = "the-admin-token-for-tests"

TOPICS = {
    "baking": "dough oven flour yeast crust loaf knead starter crumb proof rye bun butter tin",
    "space": "orbit rocket launch comet telescope planet moon galaxy crater lunar probe sun star",
    "rent": "landlord tenant lease eviction housing studio zoning mortgage deposit cap flat unit",
    "cycling": "pedal saddle gears chain helmet climb sprint peloton tyre spoke brake frame lap",
}


def post(topic, number, **fields):
    """A record whose words are a seeded draw from one topic's."""
    draw = random.Random(f"{topic} {number}")
    words = TOPICS[topic].split()
    text = " ".join(draw.sample(words, 11) + draw.choices(words, k=9))
    title = " ".join(draw.sample(words, 3))
    return {"id": f"{topic}-{number}", "title": title, "text": text} | fields


def posts(each=8, **fields):
    return [post(topic, number, **fields) for topic in TOPICS for number in range(each)]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def add(library, records):
    """Post ids by external id."""
    _, results = importing.add_records(library, records)
    return {result["external_id"]: result["id"] for result in results}


def new_reader(library, *post_ids, **chosen):
    reader = sessions.by_token(library, sessions.create_session(library))
    for post_id in post_ids:
        visiting.visit(library, reader, post_id)
    return preferences.set_preferences(library, reader, **chosen)


def picks(library, reader, strategy="distance", limit=10, **options):
    with viewpoint(library, reader) as view:
        return shelf(view, strategy, limit, **options)


def unread_of(library, reader, limit=1000):
    with read_state(library, reader) as state:
        return unread_page(state, Scope(), limit)


def names(found):
    return [pick.post.external_id for pick in found]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Api:
    """REST calls to an app or to a running server's address. Each checks its status."""

    def __init__(self, target, token=None):
        self.target, self.token = target, token

    def with_new_session(self):
        return Api(self.target, Api(self.target).post("/sessions")["token"])

    def call(self, method, path, body=None, *, status=None, **query):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        address = f"/api/v1{path}?{urlencode(query, doseq=True)}"
        if isinstance(self.target, str):
            reply = urllib3.request(
                method,
                self.target + address,
                json=body,
                headers=headers,
                retries=False,
                timeout=120,
            )
            code = reply.status
        else:
            reply = self.target.test_client().open(
                address, method=method, json=body, headers=headers
            )
            code = reply.status_code
        assert code == status if status else code < 300, reply.data
        return json.loads(reply.data) if reply.data else None

    def __getattr__(self, method):
        return lambda *arguments, **options: self.call(method.upper(), *arguments, **options)


class Browser:
    """Pages and forms with cookies, and no JavaScript."""

    def __init__(self, app):
        self.client = app.test_client()

    def open(self, address, status=200):
        return self._parse(self.client.get(address, follow_redirects=True), status)

    def submit(self, address, /, status=200, **fields):
        token = self.open("/settings").xpath("//input[@name='csrf_token']/@value")[0]
        reply = self.client.post(
            address, data={"csrf_token": token} | fields, follow_redirects=True
        )
        return self._parse(reply, status)

    def sign_in(self):
        self.submit("/sign-in", token=ADMIN_TOKEN)
        return self

    def _parse(self, reply, status):
        assert reply.status_code == status, reply.text
        return lxml.html.fromstring(reply.text)


def text_of(page, path="."):
    return " ".join(" ".join(element.text_content() for element in page.xpath(path)).split())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*arguments, env=None):
    """`echochamber` in a process of its own."""
    command = [BIN / "echochamber", *map(str, arguments)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(env=None):
    """A real server's address."""
    port = free_port()
    with running("serve", "--port", port, env=env) as process:
        assert "Echochamber is at" in process.stdout.readline()
        yield f"http://127.0.0.1:{port}"
