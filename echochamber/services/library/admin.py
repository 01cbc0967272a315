"""The server's keys."""

import hashlib
import hmac

from echochamber.services.library import Library
from echochamber.store import state

_SIGN_IN_CODE = "sign_in_code"


def secret_key(library: Library) -> str:
    return _secret(library, "secret_key")


def admin_token(library: Library) -> str:
    return library.settings.admin_token or _secret(library, "admin_token")


def sign_in_code(library: Library) -> str:
    """For a link that works once, so that what browsers and logs keep of it is worthless."""
    return _secret(library, _SIGN_IN_CODE)


def redeem_sign_in_code(library: Library, code: str) -> bool:
    with library.database.write() as connection:
        expected = state.value(connection, _SIGN_IN_CODE)
        return same_secret(code, expected) and state.take_value(connection, _SIGN_IN_CODE) == code


def admin_mark(library: Library) -> str:
    """What a device with the admin's rights is marked with. A new token ends them all."""
    return hashlib.sha256(f"{secret_key(library)!r} {admin_token(library)}".encode()).hexdigest()


def same_secret(given: str, expected: str | None) -> bool:
    return expected is not None and hmac.compare_digest(given.encode(), expected.encode())


def _secret(library: Library, name: str) -> str:
    with library.database.read() as connection:
        if value := state.value(connection, name):
            return value
    with library.database.write() as connection:
        return state.ensure_secret(connection, name)
