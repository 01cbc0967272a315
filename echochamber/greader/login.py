"""Logging an app in."""

from flask import Blueprint, Response, jsonify, request

from echochamber.errors import UnauthorizedError
from echochamber.greader.protocol import text
from echochamber.http import guesses
from echochamber.http.access import current_device, current_reader, recognise
from echochamber.http.credentials import app_token
from echochamber.services.reader import devices
from echochamber.store.sessions.devices import Device

accounts = Blueprint("greader_accounts", __name__)
calls = Blueprint("login", __name__)


def current_app_device() -> Device:
    if device := current_device():
        return device
    if app_token():
        # A token is made from a password, so it would be a second place to guess at one.
        guesses.judge("app tokens", is_right=False)
    raise UnauthorizedError("This app is not linked. Make it a password under Settings.")


def require_app() -> None:
    current_app_device()


@accounts.route("/accounts/ClientLogin", methods=["GET", "POST"])
def log_in() -> Response:
    token = devices.app_token(request.values.get("Email", ""), request.values.get("Passwd", ""))
    if not guesses.judge("app passwords", is_right=recognise(token, ["app"]) is not None):
        raise UnauthorizedError("Error=BadAuthentication")
    reply = dict.fromkeys(("SID", "LSID", "Auth"), token)
    if request.values.get("output") == "json":
        return jsonify(reply)
    return text("".join(f"{name}={value}\n" for name, value in reply.items()))


@calls.get("/token")
def edit_token() -> Response:
    """The same token again. No cookie counts here, so there is no forgery to guard against."""
    return text(app_token())


@calls.get("/user-info")
def user_info() -> dict[str, str]:
    number = current_reader().session_id
    name = devices.username_of(number)
    return {
        "userId": str(number),
        "userProfileId": str(number),
        "userName": name,
        "userEmail": name,
    }
