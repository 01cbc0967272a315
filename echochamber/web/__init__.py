"""The pages. A view reads the request, calls a service and renders."""

from flask import Flask
from werkzeug.routing import IntegerConverter

from echochamber.services.library import Library
from echochamber.services.worker import Worker
from echochamber.web import (
    analyze,
    assets,
    bubble,
    errors,
    lists,
    reading,
    security,
    settings,
    sign_in,
    sources,
    templating,
)


class IdConverter(IntegerConverter):
    """A number that fits a database column."""

    regex = r"[0-9]{1,15}"


def set_up(app: Flask, library: Library) -> None:
    worker = Worker(library)
    app.extensions |= {"library": library, "worker": worker}
    app.url_map.converters["id"] = IdConverter

    @app.before_request
    def wake() -> None:
        # Not at import: gunicorn's workers are forked after it, and threads do not survive that.
        if library.settings.run_jobs:
            worker.start()
        library.note_in_use()

    for part in (security, errors, templating, assets):
        part.set_up(app)
    for views in (reading, lists, bubble, analyze, settings, sources, sign_in):
        app.register_blueprint(views.pages)
