"""Readers, their sessions and their preferences."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from echochamber.errors import InputError, NotFoundError, UnauthorizedError
from echochamber.lens.custom import WordAxis
from echochamber.ranking.bridge import DEFAULT_CHALLENGE
from echochamber.services.library import Library
from echochamber.sources.identity import outlet_of
from echochamber.store import lenses, sessions
from echochamber.store.sessions import Session
from echochamber.text.language import language_code
from echochamber.text.tokens import tokenize

MOST_MUTED = 500
MOST_QUESTIONS = 20
_SEEN_EVERY = 3600


@dataclass(frozen=True)
class Preferences:
    lens: str | None = None
    x_axis: str = "1"
    y_axis: str = "2"
    """An axis is its number, or words with weights."""
    map_view: str = "axes"
    colour: str = "score"
    divide: str = ""
    """Words with weights that take the place of left and right."""
    challenge: float = DEFAULT_CHALLENGE
    show_nsfw: bool = False
    languages: Sequence[str] = field(default_factory=list)
    muted_words: Sequence[str] = field(default_factory=list)
    muted_outlets: Sequence[str] = field(default_factory=list)
    outlet_sides: Mapping[str, float] = field(default_factory=dict)
    questions: Sequence[str] = field(default_factory=list)
    """Their own questions for the stance panel, the latest first."""


@dataclass(frozen=True)
class Reader:
    """With no `id`, someone who has not done anything yet, and of whom nothing is stored."""

    id: int | None = None
    preferences: Preferences = field(default_factory=Preferences)
    feed_token: str | None = None
    key: str | None = None
    """Names the session inside cookies and links that the server has signed."""

    @property
    def session_id(self) -> int:
        if self.id is None:
            raise UnauthorizedError(
                "This call needs a session. Get a token from POST /api/v1/sessions."
            )
        return self.id


def create_session(library: Library) -> str:
    token = secrets.token_urlsafe(32)
    with library.database.write() as connection:
        sessions.create(connection, token)
    return token


def by_token(library: Library, token: str) -> Reader | None:
    return by_key(library, sessions.digest(token))


def by_key(library: Library, key: str) -> Reader | None:
    with library.database.read() as connection:
        session = sessions.by_digest(connection, key)
    if session and time.time() - session.seen_at > _SEEN_EVERY:
        with library.database.write() as connection:
            sessions.update(connection, session.id, seen_at=time.time())
    return _reader(session) if session else None


def by_feed_token(library: Library, token: str) -> Reader:
    with library.database.read() as connection:
        if session := sessions.by_feed_token(connection, token):
            return _reader(session)
    raise NotFoundError("This feed address has been revoked, or never existed.")


def site_reader(library: Library, name: str, *, create: bool) -> Reader:
    """The reader that a site knows as `name`. One that it has not mentioned yet has no history."""
    if create:
        with library.database.write() as connection:
            return _reader(sessions.ensure_site_readers(connection, [name])[name])
    with library.database.read() as connection:
        session = sessions.of_site_readers(connection, [name]).get(name)
    return _reader(session) if session else Reader()


def set_preferences(library: Library, reader: Reader, **changes: Any) -> Reader:
    _check(library, reader, changes)
    for name, tidy in (("languages", language_code), ("muted_outlets", _outlet_name)):
        if name in changes:
            changes[name] = list(dict.fromkeys(map(tidy, changes[name])))
    return revise_preferences(library, reader, lambda preferences: replace(preferences, **changes))


def trying(library: Library, reader: Reader, **changes: Any) -> Reader:
    """The reader with other preferences, for one request."""
    if changes:
        _check(library, reader, changes)
    return replace(reader, preferences=replace(reader.preferences, **changes))


def revise_preferences(
    library: Library, reader: Reader, revise: Callable[[Preferences], Preferences]
) -> Reader:
    with library.database.write() as connection:
        session = sessions.for_update(connection, reader.session_id)
        if session is None:
            raise UnauthorizedError("This session has been deleted.")
        preferences = revise(Preferences(**session.preferences))
        for name in ("muted_words", "muted_outlets", "outlet_sides"):
            if len(getattr(preferences, name)) > MOST_MUTED:
                raise InputError(f"`{name}` may hold {MOST_MUTED} entries at most.")
        defaults = asdict(Preferences())
        chosen = {k: value for k, value in asdict(preferences).items() if value != defaults[k]}
        sessions.update(connection, session.id, preferences=chosen)
    return replace(reader, preferences=preferences)


def set_outlet_side(library: Library, reader: Reader, outlet: str, side: float | None) -> None:
    def revise(preferences: Preferences) -> Preferences:
        sides = {name: value for name, value in preferences.outlet_sides.items() if name != outlet}
        return replace(preferences, outlet_sides=sides if side is None else sides | {outlet: side})

    revise_preferences(library, reader, revise)


def mute_outlet(library: Library, reader: Reader, outlet: str) -> None:
    revise_preferences(
        library,
        reader,
        lambda old: replace(old, muted_outlets=sorted({*old.muted_outlets, outlet})),
    )


def keep_question(library: Library, reader: Reader, question: str, *, kept: bool) -> None:
    def revise(preferences: Preferences) -> Preferences:
        others = [other for other in preferences.questions if other != question]
        return replace(preferences, questions=([question] * kept + others)[:MOST_QUESTIONS])

    revise_preferences(library, reader, revise)


def set_feed(library: Library, reader: Reader, *, enabled: bool) -> str | None:
    """Any earlier address stops working."""
    token = secrets.token_urlsafe(24) if enabled else None
    with library.database.write() as connection:
        sessions.update(connection, reader.session_id, feed_token=token)
    return token


def erase(library: Library, reader: Reader) -> None:
    with library.database.write() as connection:
        sessions.delete(connection, reader.session_id)


def is_axis_number(axis: str) -> bool:
    return axis.isascii() and axis.isdecimal() and len(axis) < 5


def _outlet_name(typed: str) -> str:
    """An address is spelled like the outlets that come from links."""
    return outlet_of(f"https://{typed}" if typed.lower().startswith("www.") else typed) or typed


def _reader(session: Session) -> Reader:
    return Reader(
        session.id, Preferences(**session.preferences), session.feed_token, session.token_digest
    )


def _check(library: Library, reader: Reader, changes: Mapping[str, Any]) -> None:
    typed = [changes[name] for name in ("x_axis", "y_axis") if name in changes]
    custom = [axis for axis in typed if not is_axis_number(axis)]
    custom += filter(None, [changes.get("divide")])
    with library.database.read() as connection:
        if changes.get("lens") and changes["lens"] not in lenses.every(connection):
            raise NotFoundError(f"There is no lens “{changes['lens']}”.")
        for expression in custom:
            words = list(WordAxis.parse(expression).weights)
            if (library.vocabulary.ids(connection, words) < 0).all():
                raise InputError(f"No stored post uses “{'” or “'.join(words)}”.")
    for axis in filter(is_axis_number, typed):
        axes = library.catalogs.get(changes.get("lens", reader.preferences.lens)).lens.axes
        if not 1 <= int(axis) <= max(2, axes):
            raise InputError(f"This lens has axes 1 to {axes}, and no axis {axis}.")
    for muted in changes.get("muted_words", ()):
        if not tokenize(muted):
            raise InputError(f"“{muted}” holds no word to mute.")
