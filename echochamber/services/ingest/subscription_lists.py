"""The saved sources and their folders, in and out as OPML."""

from echochamber.errors import InputError
from echochamber.services.ingest.subscriptions import listed, subscribe, with_its_password
from echochamber.services.library import Library
from echochamber.sources.addresses import without_login
from echochamber.sources.files.opml import FeedLink, read_opml, write_opml
from echochamber.store.sources import StoredSource


def import_opml(library: Library, data: bytes) -> tuple[list[StoredSource], list[str]]:
    """The sources saved, and what was skipped."""
    links, problems = read_opml(data)
    saved, skipped = [], list(map(str, problems))
    for link in links:
        try:
            saved.append(subscribe(library, link.url, title=link.title or None, folder=link.folder))
        except InputError as error:
            skipped.append(f"{link.url}: {error}")
    return saved, skipped


def export_opml(library: Library) -> bytes:
    saved = [entry for entry in listed(library) if entry.source.saved]
    return write_opml(
        FeedLink(_exported(library, one.source), one.name, one.source.folder) for one in saved
    )


def _exported(library: Library, source: StoredSource) -> str:
    """The feed's present address, unless a login belongs to the one that was typed."""
    typed = with_its_password(library, source)
    return typed if without_login(typed) != typed else source.progress.get("url", typed)
