"""The Google Reader API, for feed apps. A call reads the request, calls a service and replies."""

from typing import Any

from flask import Blueprint, Flask

from echochamber.greader import login, marking, reading, subscriptions

_FRESHRSS_FOLDER = "/api/greader.php"


def set_up(app: Flask) -> None:
    api = Blueprint("greader", __name__, url_prefix="/reader/api/0")
    api.before_request(login.require_app)
    for part in (login, subscriptions, reading, marking):
        api.register_blueprint(part.calls)
    app.register_blueprint(api)
    app.register_blueprint(login.accounts)
    inner = app.wsgi_app

    def at_the_root(environ: dict[str, Any], start_response: Any) -> Any:
        """Some apps add FreshRSS's own folder to whatever address they are given."""
        if environ.get("PATH_INFO", "").startswith(f"{_FRESHRSS_FOLDER}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(_FRESHRSS_FOLDER)
        return inner(environ, start_response)

    app.wsgi_app = at_the_root  # type: ignore[method-assign]
