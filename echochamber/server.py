"""The Flask application that serves a library: its pages, its two APIs and its worker."""

from flask import Flask, request
from werkzeug.routing import IntegerConverter

from echochamber import api, greader, web
from echochamber.config import Settings
from echochamber.http import errors, security
from echochamber.paths import ROOT
from echochamber.services.ingest.publishing import publish_due
from echochamber.services.jobs.worker import Worker
from echochamber.services.library import Library
from echochamber.web import health


class IdConverter(IntegerConverter):
    """A number that fits a database column."""

    regex = r"[0-9]{1,15}"


def build_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=ROOT / "static", template_folder=ROOT / "templates")
    library = Library(settings)
    worker = Worker(library)
    app.extensions |= {"library": library, "worker": worker}
    app.url_map.converters["id"] = IdConverter

    @app.before_request
    def wake() -> None:
        # Not at import: gunicorn's workers are forked after it, and threads do not survive that.
        if settings.run_jobs:
            worker.start()
        library.note_in_use()
        # On the second, and whether or not a worker is running.
        if request.endpoint not in (None, "static"):
            publish_due(library)

    for part in (security, errors, web, api, greader, health):
        part.set_up(app)
    return app
