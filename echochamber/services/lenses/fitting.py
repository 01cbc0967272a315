"""Fitting, loading, listing and refitting lenses."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from echochamber.atomic_writes import write_whole
from echochamber.errors import InputError, NotFoundError, NotReadyError
from echochamber.lens.archive import lens_from_bytes, lens_from_table, lens_to_bytes
from echochamber.lens.fit import (
    DEFAULT_WORDS,
    FEWEST_POSTS,
    FitOptions,
    fit_lens,
    fit_lens_without_topics,
)
from echochamber.lens.model import Lens, Weighting
from echochamber.lens.topic_fitting import with_topics, with_topics_of
from echochamber.services.lenses.staleness import is_outgrown
from echochamber.services.library import Library, Progress, quietly
from echochamber.services.library.corpora import Loaded, load_posts
from echochamber.services.query.filters import PostFilter
from echochamber.store import changes, lenses, posts, selections, sources
from echochamber.store.lenses import DEFAULT_LENS, StoredLens
from echochamber.store.selections import Selection
from echochamber.store.sources import SAMPLE_SOURCE
from echochamber.text.language import language_code

MOST_FITTED_POSTS = 50_000
"""Beyond this, more posts cost memory and no longer move the axes. All are still placed."""

_NEW_TOPICS_FROM = 0.1
_NAME = re.compile(r"\w[\w .+-]{0,59}")
_ZIP = b"PK"


@dataclass(frozen=True)
class FitRequest:
    points: int | None = None
    words: int = DEFAULT_WORDS
    axes: int | None = None
    weighting: Weighting = "tfidf"
    filtered: Sequence[str] = ()
    languages: Sequence[str] = ()
    sources: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    topics: int | None = None

    @classmethod
    def of(cls, lens: StoredLens) -> Self:
        options = {name: value for name, value in lens.options.items() if name != "loaded"}
        for name in options.keys() & {"since", "until"}:
            options[name] = date.fromisoformat(options[name])
        return cls(**options)

    @property
    def posts(self) -> PostFilter:
        return PostFilter(self.sources, since=self.since, until=self.until)

    def given(self) -> dict[str, Any]:
        """The options that differ from the defaults, as JSON."""
        defaults = asdict(FitRequest())
        return {
            name: value.isoformat() if isinstance(value, date) else value
            for name, value in asdict(self).items()
            if value and value != defaults[name]
        }


def fit(
    library: Library,
    request: FitRequest,
    name: str = DEFAULT_LENS,
    progress: Progress = quietly,
    *,
    only_if_automatic: bool = False,
) -> StoredLens:
    """The old lens of that name serves until the new one has placed every post."""
    check_name(name)
    options = FitOptions(
        request.words, request.axes, request.weighting, request.filtered, topics=request.topics
    )
    progress(None, "Fitting axes")
    with library.database.read() as connection:
        languages = _languages(connection, request)
        selection = replace(request.posts.selection(connection), languages=languages)
        loaded = _newest(library, connection, selection, request.points or MOST_FITTED_POSTS)
        corpus = loaded.corpus
        if len(corpus) < FEWEST_POSTS:
            raise NotReadyError(
                f"Fitting axes needs at least {FEWEST_POSTS} posts, and {len(corpus)} match."
            )
        options, earlier = replace(options, languages=languages), _stored_lens(connection, name)
        if (
            earlier
            and not only_if_automatic
            and _keeps_its_topics(connection, name, earlier, request)
        ):
            lens = with_topics_of(fit_lens_without_topics(corpus, options), corpus, earlier)
        else:
            lens = fit_lens(corpus, options, earlier)
            lens = replace(lens, topics=replace(lens.topics, found_at=changes.latest(connection)))
        stored = _describe(connection, name, request.given(), len(corpus), languages)
    everything = loaded if len(corpus) == stored.library_posts else None
    _install(library, stored, lens, progress, everything, only_if_automatic)
    return stored


def load(
    library: Library, path: Path, name: str = DEFAULT_LENS, progress: Progress = quietly
) -> StoredLens:
    """From a `--save` file, or a table with a row of words and then a row of weights per axis."""
    from echochamber.sources.files.lens_inputs import read_axes_table

    check_name(name)
    data = path.read_bytes()
    with library.database.read() as connection:
        if data.startswith(_ZIP):
            lens = lens_from_bytes(data)
        else:
            lens = lens_from_table(*read_axes_table(path))
            corpus = _newest(library, connection, Selection(), MOST_FITTED_POSTS // 10).corpus
            lens = with_topics(lens, corpus)
        languages = lens.languages or _languages(connection, FitRequest())
        stored = _describe(connection, name, {"loaded": path.name}, 0, languages)
    _install(library, replace(stored, on_sample=False), lens, progress)
    return stored


def save(library: Library, name: str, path: Path) -> None:
    """With the names that the admin has given to its topics."""
    with library.database.read() as connection:
        if (lens := _stored_lens(connection, name)) is None:
            raise NotFoundError(f"There is no lens “{name}”.")
        topics = replace(lens.topics, labels=lenses.topic_labels(connection, name, lens))
    write_whole(path, lens_to_bytes(replace(lens, topics=replace(topics, found_at=None))))


def refit_if_outgrown(library: Library, progress: Progress = quietly) -> bool:
    if outgrown := is_outgrown(library):
        fit(library, FitRequest(), progress=progress, only_if_automatic=True)
    return outgrown


def ensure_a_lens(library: Library) -> None:
    """For callers who expect their first posts to be ranked at once."""
    if not every_lens(library):
        # Posts that give no axes yet are still stored, and the next ones will try again.
        with suppress(InputError, NotReadyError):
            refit_if_outgrown(library)


def refit(library: Library, name: str, progress: Progress = quietly) -> StoredLens:
    """Fit a lens again with the options that it was fitted with."""
    stored = every_lens(library).get(name)
    if stored and "loaded" in stored.options:
        raise InputError(f"The lens “{name}” was loaded from a file, so it cannot be refitted.")
    return fit(library, FitRequest.of(stored) if stored else FitRequest(), name, progress)


def every_lens(library: Library) -> dict[str, StoredLens]:
    with library.database.read() as connection:
        return lenses.every(connection)


def delete_lens(library: Library, name: str) -> None:
    with library.database.write() as connection:
        if not lenses.delete(connection, name):
            raise NotFoundError(f"There is no lens “{name}”.")
    library.catalogs.discard(name)


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"A lens's name is up to 60 letters, digits, spaces and dashes, not “{name}”."
        )


def _stored_lens(connection: sa.Connection, name: str) -> Lens | None:
    stored = lenses.every(connection).get(name)
    return lens_from_bytes(lenses.data(connection, stored.version)) if stored else None


def _keeps_its_topics(
    connection: sa.Connection, name: str, lens: Lens, request: FitRequest
) -> bool:
    """Clustering afresh moves many posts, which a few new ones are no reason for."""
    stored, since = lenses.every(connection)[name], lens.topics.found_at
    if since is None or stored.options != request.given():
        return False
    changed = posts.count(connection, since) + len(changes.deleted_since(connection, since))
    return changed < _NEW_TOPICS_FROM * stored.fitted_posts


def _languages(connection: sa.Connection, request: FitRequest) -> list[str]:
    """By default, the main language of the posts."""
    if request.languages:
        return list(map(language_code, request.languages))
    return list(selections.languages(connection, request.posts.selection(connection)))[:1]


def _newest(
    library: Library, connection: sa.Connection, selection: Selection, limit: int
) -> Loaded:
    return load_posts(
        connection, library.vocabulary, selections.newest_in_turn(connection, selection, limit)
    )


def _describe(
    connection: sa.Connection,
    name: str,
    options: dict[str, Any],
    fitted: int,
    languages: Sequence[str],
) -> StoredLens:
    return StoredLens(
        name=name,
        version=f"{time.time_ns():x}",
        options=options,
        automatic=name == DEFAULT_LENS and not options,
        on_sample=sources.by_spec(connection, SAMPLE_SOURCE) is not None,
        fitted_posts=fitted,
        library_posts=posts.count(connection),
        change=changes.latest(connection),
        languages=list(languages),
        fitted_at=time.time(),
    )


def _install(
    library: Library,
    stored: StoredLens,
    lens: Lens,
    progress: Progress,
    loaded: Loaded | None = None,
    only_if_automatic: bool = False,
) -> None:
    progress(0, "Placing posts")
    library.catalogs.prepare(stored, lens, lambda done: progress(done, "Placing posts"), loaded)
    archive = lens_to_bytes(lens)
    with library.database.write() as connection:
        changes.lock_library(connection)
        # While we were fitting, the user may have put a lens of their own in its place.
        current = lenses.every(connection).get(stored.name)
        if not (only_if_automatic and current and not current.automatic):
            lenses.save(connection, stored, archive)
            if "loaded" in stored.options:
                lenses.set_topic_names(connection, stored.name, {})
