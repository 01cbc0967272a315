"""Keeping each lens's catalog on disk and up to date with the database."""

import hashlib
import logging
import shutil
import threading
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa
from filelock import FileLock

from echochamber.errors import NotReadyError
from echochamber.lens.archive import lens_from_bytes
from echochamber.lens.model import Lens
from echochamber.lens.topics import nearest_topic
from echochamber.panels.leaning import score_leaning
from echochamber.paths import code_digest
from echochamber.ranking.farthest import coarsen
from echochamber.services.library.catalog import Catalog, columns
from echochamber.services.library.corpora import Loaded, load_posts
from echochamber.services.library.weights import Weights, blob_name
from echochamber.store import changes, lenses, outlets, posts, selections
from echochamber.store.column_files import Arrays, ColumnFiles, DamagedCacheError
from echochamber.store.database import Database, in_parts
from echochamber.store.lenses import CatalogVersion, StoredLens
from echochamber.store.words import Vocabulary

log = logging.getLogger(__name__)

_POSTS_AT_A_TIME = 5000
_PRIVATE_COLUMNS = ("outlets", "sources", "languages", "live", "discussion")
"""Copied, since a later edit could write a code that this snapshot has no name for."""


@dataclass(frozen=True)
class _Open:
    version: CatalogVersion
    catalog: Catalog


class CatalogCache:
    def __init__(
        self, folder: Path, database: Database, vocabulary: Vocabulary, weights: Weights
    ) -> None:
        self._folder = folder
        self._database = database
        self._vocabulary = vocabulary
        self._weights = weights
        self._open: dict[str, _Open] = {}
        self._lock = threading.Lock()

    def ready(self, connection: sa.Connection, name: str | None) -> Catalog | None:
        """As `get`, but only if there is nothing to catch up on."""
        return self._current(_wanted_version(connection, name))

    def get(self, name: str | None = None) -> Catalog:
        """The lens of that name, or else the default one, with every post placed."""
        with self._database.read() as connection:
            version = _wanted_version(connection, name)
            if (ready := self._current(version)) is not None:
                return ready
            stored, known = (
                lenses.every(connection)[version.lens_name],
                self._open.get(version.lens_name),
            )
            if known and known.version.lens_version == version.lens_version:
                lens = known.catalog.lens
            else:
                lens = lens_from_bytes(lenses.data(connection, version.lens_version))
        folder = self._folder_of(stored, version.weights)
        is_new = known is None or not known.version.places_like(version)
        with self._lock:
            if (ready := self._current(version)) is not None:
                return ready
            catalog, change = self._bring_up_to_date(folder, stored, lens, verify=is_new)
            self._open[stored.name] = _Open(version._replace(change=change), catalog)
        if is_new:
            self.discard(stored.name, keeping=folder)
        return catalog

    def prepare(
        self,
        stored: StoredLens,
        lens: Lens,
        progress: Callable[[float], None],
        loaded: Loaded | None = None,
    ) -> None:
        """Place every post under a lens that is not saved yet, so that nobody waits once it is.

        `loaded` is the whole library as of `stored.change`, where the fit has read it already.
        """
        with self._database.read() as connection:
            folder = self._folder_of(stored, self._weights.version(connection, "leaning"))
            if loaded:
                files = ColumnFiles(folder, columns(lens.axes))
                files.notes.update(_no_notes(), change=stored.change)
                files.append(self._place(connection, lens, loaded, files.notes))
                files.commit()
        self._bring_up_to_date(folder, stored, lens, verify=False, progress=progress)

    def discard(self, name: str, keeping: Path | None = None) -> None:
        """Delete a lens's caches. With `keeping`, that one stays, and so do those of later fits."""
        for folder in self._folder.glob(f"{_prefix(name)}-*"):
            is_needed = keeping and (folder == keeping or _fit_of(folder) > _fit_of(keeping))
            if folder.is_dir() and not is_needed:
                with FileLock(f"{folder}.lock"):
                    shutil.rmtree(folder, ignore_errors=True)
                Path(f"{folder}.lock").unlink(missing_ok=True)

    def _current(self, version: CatalogVersion) -> Catalog | None:
        known = self._open.get(version.lens_name)
        is_current = (
            known and known.version.places_like(version) and known.version.change >= version.change
        )
        return known.catalog if known and is_current else None

    def _folder_of(self, stored: StoredLens, weights: str | None) -> Path:
        return (
            self._folder / f"{_prefix(stored.name)}-{stored.version}-{weights or 0}-{code_digest()}"
        )

    def _bring_up_to_date(
        self,
        folder: Path,
        stored: StoredLens,
        lens: Lens,
        *,
        verify: bool,
        progress: Callable[[float], None] = lambda _: None,
    ) -> tuple[Catalog, int]:
        self._folder.mkdir(parents=True, exist_ok=True)
        # The view of the database begins under the lock, so it is never older than the files.
        with FileLock(f"{folder}.lock"), self._database.read() as connection:
            files = _open_files(connection, folder, lens, verify)
            if files.notes.get("change") != changes.latest(connection):
                self._catch_up(connection, files, lens, progress)
            directory = outlets.directory(connection)
            arrays: dict[str, Any] = files.arrays()
            arrays |= {name: arrays[name].copy() for name in _PRIVATE_COLUMNS}
        names = files.notes["outlets"], files.notes["languages"], files.notes["coarse_error"]
        return Catalog(stored, lens, directory, *names, **arrays), files.notes["change"]

    def _catch_up(
        self,
        connection: sa.Connection,
        files: ColumnFiles,
        lens: Lens,
        progress: Callable[[float], None],
    ) -> None:
        notes = files.notes
        notes |= _no_notes() | notes
        held = files.arrays()["ids"]
        changed = selections.changed_since(connection, notes["change"])
        for number, part in enumerate(in_parts(changed, _POSTS_AT_A_TIME)):
            progress(number * _POSTS_AT_A_TIME / len(changed))
            values = self._place(
                connection, lens, load_posts(connection, self._vocabulary, part), notes
            )
            edited = bisect_right(part, held[-1] if len(held) else 0)
            rows = np.searchsorted(held, part[:edited])
            files.overwrite(rows, {name: column[:edited] for name, column in values.items()})
            files.append({name: column[edited:] for name, column in values.items()})
        if len(held) and (deleted := changes.deleted_since(connection, notes["change"])):
            rows = np.flatnonzero(np.isin(held, deleted))
            files.overwrite(rows, {"live": np.zeros(len(rows), bool)})
        notes["change"] = changes.latest(connection)
        files.commit()

    def _place(
        self, connection: sa.Connection, lens: Lens, loaded: Loaded, notes: dict[str, Any]
    ) -> Arrays:
        facts, corpus = loaded.facts, loaded.corpus
        placement = lens.place(corpus)
        coarse, error = coarsen(placement.positions)
        notes["coarse_error"] = max(notes["coarse_error"], error)
        return {
            "ids": np.array(facts["id"]),
            "positions": placement.positions,
            "coarse": coarse,
            "lengths": placement.lengths,
            "topic_scales": lens.topic_scales(placement.positions, placement.lengths),
            "known_words": placement.known_words,
            "topics": nearest_topic(placement.positions, lens.topic_centres),
            "leaning_scores": score_leaning(
                corpus.counts, self._weights.read(connection)["leaning"]
            ),
            "leanings": np.array(facts["leaning"], float),
            "outlets": _encode(facts["outlet"], notes["outlets"]),
            "sources": np.array(facts["source_id"]),
            "languages": _encode(facts["language"], notes["languages"]),
            "published": np.array(facts["published_at"], float),
            "added": np.array(facts["added_at"]),
            "comments": np.array(facts["comment_count"]),
            "live": np.ones(len(corpus), bool),
            "nsfw": np.array(facts["nsfw"]),
            "discussion": np.array(facts["is_discussion"]),
            "has_body": np.array(facts["has_body"]),
        }


def _wanted_version(connection: sa.Connection, name: str | None) -> CatalogVersion:
    if version := lenses.catalog_version(connection, name, blob_name("leaning")):
        return version
    if posts.count(connection):
        raise NotReadyError("There is no lens yet. Run `flask fit-axes`.")
    raise NotReadyError("The library is empty. Run `flask demo`, `flask import` or `flask pull`.")


def _open_files(connection: sa.Connection, folder: Path, lens: Lens, verify: bool) -> ColumnFiles:
    try:
        files = ColumnFiles(folder, columns(lens.axes))
        if not changes.happened(connection, files.notes.get("change", 0)):
            raise DamagedCacheError("it is newer than the database")
        if verify:
            files.verify()
        else:
            files.arrays()
    except DamagedCacheError as error:
        log.warning("The positions cache is being rebuilt, because %s.", error)
        shutil.rmtree(folder)
        return ColumnFiles(folder, columns(lens.axes))
    return files


def _no_notes() -> dict[str, Any]:
    return {"change": 0, "outlets": [], "languages": [], "coarse_error": 0}


def _encode(values: Sequence[str | None], names: list[str]) -> np.ndarray:
    """Each value's place in `names`, or -1 for None. New ones are added."""
    codes = {name: code for code, name in enumerate(names)}
    for value in dict.fromkeys(filter(None, values)):
        if codes.setdefault(value, len(names)) == len(names):
            names.append(value)
    return np.array([codes[value] if value else -1 for value in values])


def _prefix(lens_name: str) -> str:
    return hashlib.sha256(lens_name.encode()).hexdigest()[:8]


def _fit_of(folder: Path) -> str:
    """A lens's versions sort in the order that they were fitted."""
    return folder.name.split("-")[1]
