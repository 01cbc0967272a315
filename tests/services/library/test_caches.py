import shutil
from contextlib import closing

import pytest

from echochamber.config import load_settings
from echochamber.paths import code_digest
from echochamber.services.ingest import removal
from echochamber.services.jobs.worker import Worker
from echochamber.services.lenses import fitting
from echochamber.services.library import Library, catalog_cache
from echochamber.services.query import search
from echochamber.services.reader import browsing
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.store.caches.block_index import BlockIndex
from tests.helpers import add, post


@pytest.fixture
def other_worker(environment):
    with closing(Library(load_settings())) as opened:
        yield opened


def position(library, post_id):
    return browsing.standing(library, Reader(), post_id)[0]


def found(library, query):
    return [one.external_id for one in browsing.list_posts(library, Reader(), query=query).items]


def test_another_worker_sees_new_edited_and_deleted_posts(library, ids, other_worker):
    assert (len(other_worker.catalogs.get()), found(other_worker, "quokka")) == (32, [])
    new = add(library, [post("space", 0, id="rent-0"), post("rent", 50, title="quokka")])
    removal.delete_post(library, ids["rent-1"])
    assert position(other_worker, ids["rent-0"]) == position(other_worker, ids["space-0"])
    assert position(other_worker, new["rent-50"])
    assert position(other_worker, ids["rent-1"]) is None
    assert found(other_worker, "quokka") == ["rent-50"]


def test_a_deleted_posts_id_is_never_used_again(library, ids):
    removal.delete_post(library, max(ids.values()))
    assert add(library, [post("rent", 50)])["rent-50"] > max(ids.values())


def test_a_refit_swaps_in_and_clears_the_old_cache_away(library, ids, other_worker):
    other_worker.catalogs.get()
    fitting.fit(library, fitting.FitRequest(axes=2))
    assert other_worker.catalogs.get().positions.shape == (32, 2)
    assert len(list(library.settings.data_dir.glob("cache/positions/*/columns"))) == 1


def answers(library):
    with viewpoint(library, Reader()) as view:
        axis, positions = view.axis("orbit:1 rye:-1").values, view.catalog.positions
    return positions.tolist(), axis.tolist(), found(library, "orbit")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[::-1],
        lambda data: data[: len(data) // 2].ljust(len(data), b"\1"),
    ],
)
@pytest.mark.parametrize("files", ["positions/*/columns", "words/0-*", "phrases/0-*"])
def test_a_damaged_cache_is_rebuilt_with_one_line(
    library, ids, other_worker, caplog, files, damage
):
    expected = answers(library)
    [file] = library.settings.data_dir.glob(f"cache/{files}")
    file.write_bytes(damage(file.read_bytes()))
    assert answers(other_worker) == answers(other_worker) == answers(library) == expected
    assert ["rebuilt" in line for line in caplog.messages] == [True]


def test_answers_are_right_when_no_cache_can_be_written(library, ids, other_worker):
    expected, cache = answers(library), library.settings.data_dir / "cache"
    shutil.rmtree(cache)
    cache.write_text("in the way")
    assert answers(other_worker) == expected


def test_a_new_process_adds_what_was_not_worth_saving(library, ids, other_worker, monkeypatch):
    monkeypatch.setattr(catalog_cache, "_WORTH_SAVING", 0.5)
    library.catalogs.get()
    add(library, [post("space", 0, id="rent-0"), post("rent", 50)])
    assert answers(library) == answers(other_worker)


def test_the_worker_indexes_before_anyone_searches(library, ids, monkeypatch):
    monkeypatch.setattr(search, "_SETTLED_SECONDS", 0)
    Worker(library).run_until_idle()
    monkeypatch.delattr(BlockIndex, "_build")
    assert found(library, "orbit")


@pytest.mark.parametrize("changed", ["lens/model.py", "weights/leaning.npz"])
def test_the_digest_follows_the_code_and_the_weights(tmp_path, changed):
    for release in ("old", "new"):
        (tmp_path / release / changed).parent.mkdir(parents=True)
        (tmp_path / release / changed).write_text(release)
    assert code_digest(tmp_path / "old") != code_digest(tmp_path / "new")


@pytest.mark.parametrize("digest", ["00000000", "ffffffff"])
def test_other_code_builds_its_own_cache_and_deletes_the_old(library, ids, monkeypatch, digest):
    monkeypatch.setattr(catalog_cache, "code_digest", lambda: digest)
    with closing(Library(library.settings)) as upgraded:
        assert len(upgraded.catalogs.get()) == len(ids)
    [folder] = (library.settings.data_dir / "cache" / "positions").glob("*/")
    assert folder.name.endswith(digest)
