"""Who is asking: a reader by cookie or token, and perhaps the admin."""

import hashlib
import secrets
from contextlib import AbstractContextManager

from flask import current_app, g, request, session

from echochamber.errors import ForbiddenError, UnauthorizedError
from echochamber.services.library import Library, admin
from echochamber.services.reader import sessions
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import Viewpoint, viewpoint


def library() -> Library:
    return current_app.extensions["library"]


def bearer_token() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    # Other schemes belong to a proxy in front of us.
    return token.strip() if scheme.lower() == "bearer" else None


def is_admin() -> bool:
    if (token := bearer_token()) is not None:
        return admin.same_secret(token, _admin_token())
    return "admin" in session and admin.same_secret(session["admin"], _admin_mark())


def require_admin() -> None:
    if not is_admin():
        known = bearer_token() is not None or "reader" in session
        error = ForbiddenError if known else UnauthorizedError
        raise error("This needs the admin token. `flask token` prints it.")


def sign_in_as_admin() -> None:
    if not is_admin():
        session.update(admin=_admin_mark(), sign_in=secrets.token_urlsafe(16))
    session.permanent = True


def sign_out_as_admin() -> None:
    """Copies of this cookie end too. Other browsers stay signed in."""
    if session.pop("admin", None) and (name := _sign_in_name()):
        admin.end_sign_in(library(), name, current_app.permanent_session_lifetime)


def drop_ended_sign_in() -> None:
    """Checked before the route runs, because `is_admin` is called while connections are held."""
    if "admin" in session and request.endpoint != "static":
        name = _sign_in_name()
        if not name or admin.sign_in_has_ended(library(), name):
            del session["admin"]


def current_reader() -> Reader:
    """Nothing is stored for someone who has only looked."""
    if "reader" not in g:
        g.reader = _find_reader()
    return g.reader


def adopt(reader: Reader) -> None:
    """Make this browser that reader."""
    g.reader, session["reader"] = reader, reader.key
    session.permanent = True


def current_view() -> AbstractContextManager[Viewpoint]:
    return viewpoint(library(), current_reader())


def _find_reader() -> Reader:
    token = bearer_token()
    if token is None:
        return ("reader" in session and sessions.by_key(library(), session["reader"])) or Reader()
    if reader := sessions.by_token(library(), token):
        return reader
    if is_admin():
        return Reader()
    raise UnauthorizedError("This token is unknown. Get one from POST /api/v1/sessions.")


def _sign_in_name() -> str | None:
    """The first release did not name sign-ins, but gave each browser its own CSRF token."""
    return session.get("sign_in") or session.get("csrf_token")


def _admin_token() -> str:
    return current_app.config["ADMIN_TOKEN"]


def _admin_mark() -> str:
    """Cookies can be read, so they hold no token. A new token still signs every browser out."""
    return hashlib.sha256(f"{current_app.secret_key!r} {_admin_token()}".encode()).hexdigest()
