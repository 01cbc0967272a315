"""REST, under /api/v1. A call reads the request, calls a service and returns its result."""

from importlib import import_module
from importlib.metadata import version
from typing import Any

import orjson
from flask import Flask, render_template
from flask.json.provider import JSONProvider
from flask_smorest import Api
from werkzeug.exceptions import HTTPException

from echochamber.http.errors import http_error

PREFIX = "/api/v1"
_RESOURCES = (
    "reader",
    "devices",
    "posts",
    "unread",
    "stories",
    "outlets",
    "scores",
    "map",
    "topics",
    "analysis",
    "lenses",
    "sources",
    "publishers",
    "other_views",
)
_DESCRIPTION = (
    "Send a session's token, or the admin token, as `Authorization: Bearer TOKEN`. With the admin "
    "token, `?reader=ID` acts as one of your site's own readers. Errors are JSON with a `message`."
)


class _Json(JSONProvider):
    """Faster than the standard module, and it refuses NaN, broken Unicode and deep nesting."""

    def dumps(self, obj: Any, **_: Any) -> str:
        return orjson.dumps(
            obj, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        ).decode()

    def loads(self, s: str | bytes, **_: Any) -> Any:
        return orjson.loads(s)


class _Api(Api):
    def handle_http_exception(self, error: HTTPException) -> Any:
        return http_error(error)


def set_up(app: Flask) -> None:
    app.json = _Json(app)
    app.config.update(
        API_TITLE="Echochamber",
        API_VERSION=version("echochamber"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX=PREFIX,
        API_SPEC_OPTIONS={"info": {"description": _DESCRIPTION}, "security": [{"token": []}, {}]},
    )
    api = _Api(app)
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for resource in _RESOURCES:
        api.register_blueprint(import_module(f"{__name__}.{resource}").calls, url_prefix=PREFIX)

    @app.get(f"{PREFIX}/docs")
    def api_docs() -> str:
        return render_template("api_docs.html", spec=api.spec.to_dict())
