"""`/health`, for monitors and load balancers."""

import logging

from flask import Flask
from werkzeug import Request, Response
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from echochamber.services.jobs.worker import Worker
from echochamber.services.library import Library
from echochamber.store import changes

log = logging.getLogger(__name__)


def set_up(app: Flask) -> None:
    """It is answered before Flask, so it needs no cookie, sets none, and is no sign of a reader."""

    @Request.application
    def health(request: Request) -> Response:
        if request.path != "/":
            return Response(status=404)
        fault = _fault(app.extensions["library"], app.extensions["worker"])
        headers = {"Cache-Control": "no-store"}
        return Response(f"{fault or 'OK'}\n", 503 if fault else 200, headers, "text/plain")

    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {"/health": health})  # type: ignore[method-assign]


def _fault(library: Library, worker: Worker) -> str | None:
    try:
        with library.database.read() as connection:
            changes.latest(connection)
    except Exception as error:
        # Anyone may ask, and the cause can name a path or a host.
        log.error("The health check failed: %s", str(error).partition("\n")[0])
        return "The database cannot be read."
    if library.settings.run_jobs:
        # Under gunicorn, this may be a process's first request.
        worker.start()
        if not worker.is_alive:
            return "The background worker has stopped."
    return None
