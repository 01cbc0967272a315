"""Which of the three interfaces a request is for, and the token that it carries."""

from flask import request

_APP_PATHS = ("/accounts/", "/reader/api/")


def is_api_call() -> bool:
    return request.path.startswith("/api/")


def is_app_call() -> bool:
    """A call of the Google Reader API. Cookies count for nothing there."""
    return request.path.startswith(_APP_PATHS)


def bearer_token() -> str | None:
    # Other schemes belong to a proxy in front of us.
    return _authorization("bearer")


def app_token() -> str:
    """Apps written for FreshRSS send the header. Those written for Miniflux may post only `T`."""
    if header := _authorization("googlelogin"):
        return header.removeprefix("auth=")
    return request.values.get("T", "").strip() if request.method == "POST" else ""


def _authorization(wanted_scheme: str) -> str | None:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    return value.strip() if scheme.lower() == wanted_scheme else None
