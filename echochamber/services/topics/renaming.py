"""The admin's own names for topics. They last for as long as the topic survives refits."""

from echochamber.errors import InputError
from echochamber.services.groups.parts import topic_place
from echochamber.services.library import Library
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.sources.values import as_line
from echochamber.store import changes, lenses

LONGEST_NAME = 120


def rename(library: Library, reader: Reader, topic_id: int, name: str | None) -> str:
    """Under the reader's lens. No name brings back the lens's own. Returns the name before."""
    name = as_line(name, "A topic's name", LONGEST_NAME)
    with viewpoint(library, reader) as view:
        place, lens, others = (
            topic_place(view, topic_id),
            view.catalog.stored.name,
            [*view.topic_names],
        )
    before = others.pop(place)
    if name.casefold() in map(str.casefold, others):
        raise InputError(f"Another topic is called “{name}” already.")
    with library.database.write() as connection:
        changes.lock_library(connection)
        names = lenses.topic_names(connection, lens) | {topic_id: name}
        lenses.set_topic_names(connection, lens, {key: one for key, one in names.items() if one})
    return before
