"""The limit on wrong passwords and tokens."""

from flask import current_app

from echochamber.errors import RateLimitError
from echochamber.http import minute_counts
from echochamber.services.library import admin

WRONG_PER_MINUTE = 10
_SESSION_TOKEN_LENGTH = 43


def judge(what: str, *, is_right: bool) -> bool:
    """Past the limit a right guess is refused too, or the refusal would tell it from the rest."""
    if minute_counts.add(f"wrong {what}", not is_right) >= WRONG_PER_MINUTE:
        raise RateLimitError(
            f"One address may try {WRONG_PER_MINUTE} wrong {what} a minute. Try again shortly."
        )
    return is_right


def is_admin_token(token: str, *, may_be_a_sessions: bool = False) -> bool:
    is_right = admin.same_secret(token, current_app.config["ADMIN_TOKEN"])
    # A program that still sends a deleted session's token must not lock the admin out, and a
    # token of that length cannot be guessed.
    if may_be_a_sessions and len(token) == _SESSION_TOKEN_LENGTH:
        return is_right
    return judge("admin tokens", is_right=is_right)
