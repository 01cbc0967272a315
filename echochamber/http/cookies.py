"""The signed cookie that holds a browser's session."""

import hashlib
from contextlib import suppress

from flask import Flask, Request, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature

_FIRST_RELEASE_NAME = "echochamber"
_FIRST_PAGES = ("reading.home", "today.today")


class LibraryCookie(SecureCookieSessionInterface):
    def get_cookie_name(self, app: Flask) -> str:
        """A host's ports share their cookies, so each library has a name of its own."""
        return (
            f"echochamber-{hashlib.sha256(f'cookie {app.secret_key!r}'.encode()).hexdigest()[:12]}"
        )

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """The first release's cookie is only ever read, since it may be another library's."""
        earlier, signer = request.cookies.get(_FIRST_RELEASE_NAME), self.get_signing_serializer(app)
        if self.get_cookie_name(app) in request.cookies or not earlier or not signer:
            return super().open_session(app, request)
        session = self.session_class()
        with suppress(BadSignature):
            lifetime = int(app.permanent_session_lifetime.total_seconds())
            session.update(signer.loads(earlier, max_age=lifetime))
        return session

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        """A call that a page makes must not put an older cookie back over a newer one."""
        return session.modified or (session.permanent and request.endpoint in _FIRST_PAGES)
