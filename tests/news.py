"""A day's news from a few outlets. It is model-written, and every event is invented."""

import time

from echochamber.services.lenses import fitting
from echochamber.services.stories import grouping
from tests.helpers import add, posts

WIRE = (
    "The harbour ferry strike ended on Friday after crews accepted a six percent rise. "
    "Sailings resume at dawn, the port authority said, and stranded lorries will cross first."
)
REPORTS = {
    "ferry-center": ("Ferry strike ends as crews accept six percent", WIRE),
    "ferry-reprint": ("Boats are back after ferry strike", WIRE),
    "ferry-left": (
        "Crews win a living wage as ferry strike ends",
        "Harbour ferry crews ended their strike on Friday with a six percent rise. They held out "
        "for a living wage, and sailings resume at dawn.",
    ),
    "ferry-right": (
        "Union bosses get their way as ferry strike ends",
        "The harbour ferry strike ended on Friday when the port authority gave crews six percent. "
        "Commuters will pay for the union bosses, and sailings resume at dawn.",
    ),
    "tunnel-left": (
        "Mayor cancels the river tunnel",
        "The mayor cancelled the river tunnel on Friday, and will spend the toll money on buses.",
    ),
    "tunnel-right": (
        "Drivers lose as mayor cancels river tunnel",
        "The mayor has cancelled the river tunnel, and drivers who paid the toll get only buses.",
    ),
    "museum-right": (
        "Museum director charged over missing bronzes",
        "Prosecutors charged the museum director with selling nine missing bronzes to a dealer.",
    ),
    "museum-center": (
        "Prosecutors charge museum director in bronzes case",
        "The museum director was charged on Friday over nine bronzes that a dealer had bought.",
    ),
}
SIDES = {"left": -1, "center": 0, "reprint": 0, "right": 1}


def report(name, *, sided=True, hours_ago=2, **fields):
    (title, text), voice = REPORTS[name], name.partition("-")[2]
    record = {"id": name, "title": title, "text": text, "outlet": f"{voice}.example"}
    record["published_at"] = round(time.time()) - 3600 * hours_ago
    return record | ({"leaning": SIDES[voice]} if sided else {}) | fields


def publish(library, *records):
    found = add(library, list(records))
    grouping.catch_up(library)
    return found


def a_day(library, *, sided=True):
    """Post ids by name, among old posts on other subjects that were written weeks apart."""
    old = [one | {"published_at": 1_600_000_000 + n * 10**6} for n, one in enumerate(posts(3))]
    reports = [report(name, sided=sided, hours_ago=12 - n) for n, name in enumerate(REPORTS)]
    found = publish(library, *old, *reports)
    fitting.ensure_a_lens(library)
    return found
