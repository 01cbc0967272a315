"""Which posts a stream's id stands for."""

from contextlib import AbstractContextManager, suppress

import numpy as np

from echochamber.errors import InputError, NotFoundError
from echochamber.greader.login import current_app_device
from echochamber.greader.protocol import FEED, LABEL, STATE
from echochamber.http.access import current_reader, is_admin, library
from echochamber.services.reader.syncing import AppView, app_view
from echochamber.services.reader.unread import Scope
from echochamber.store.sources import StoredSource


def current_app_view() -> AbstractContextManager[AppView]:
    return app_view(library(), current_reader(), current_app_device())


def posts_in(view: AppView, stream_id: str) -> np.ndarray:
    """A mask by post id. A feed or folder that has gone is empty, so that a sync carries on."""
    if stream_id.startswith(STATE):
        unread = view.state.unread
        states = {
            "reading-list": view.listed,
            "read": view.listed & ~unread,
            "unread": unread,
            "kept-unread": unread,
            "starred": view.saved,
        }
        return states.get(stream_id.removeprefix(STATE), np.zeros_like(unread))
    if not stream_id.startswith((LABEL, FEED)):
        raise InputError(f"“{stream_id[:80]}” is not a stream's id.")
    with suppress(NotFoundError):
        if stream_id.startswith(LABEL):
            return view.listed & view.state.within(Scope(folder=stream_id.removeprefix(LABEL)))
        return view.listed & view.state.index.from_sources([source_of(view, stream_id).id])
    return np.zeros_like(view.listed)


def source_of(view: AppView, stream_id: str) -> StoredSource:
    """Only the admin may name one by its address, or others could confirm a guess at it."""
    for source in view.state.sources:
        addresses = (source.spec, source.feed_address) if is_admin() else ()
        if stream_id in (f"{FEED}{name}" for name in (source.id, *addresses)):
            return source
    raise NotFoundError("There is no such feed.")
