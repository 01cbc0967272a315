import subprocess
import sys

import pytest

from echochamber import atomic_writes
from echochamber.atomic_writes import replacing, write_whole

KILLED_WRITER = """
import os, pathlib, signal, sys
from echochamber import atomic_writes

if sys.argv[2] == "named":
    atomic_writes._open_nameless = lambda *_: None
with atomic_writes.replacing(pathlib.Path(sys.argv[1])) as unfinished:
    unfinished.write_text("private")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(params=["nameless", "named"])
def how(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(atomic_writes, "_open_nameless", lambda *_: None)
    return request.param


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_kill_leaves_nothing_or_the_next_write_sweeps_it(tmp_path, how):
    write_whole(tmp_path / "a", b"old")
    killed = subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path / "a", how])
    is_left = how == "named" or sys.platform != "linux"
    assert (killed.returncode, "private" in contents(tmp_path).values()) == (-9, is_left)
    write_whole(tmp_path / "b", b"new")
    assert contents(tmp_path) == {"a": "old", "b": "new"}


def test_a_sweep_spares_a_file_that_is_being_written(tmp_path, how):
    with replacing(tmp_path / "a") as unfinished:
        unfinished.write_text("slow")
        write_whole(tmp_path / "b", b"quick")
    assert contents(tmp_path) == {"a": "slow", "b": "quick"}


def test_a_failure_leaves_the_old_file_alone(tmp_path, how):
    def fail():
        with replacing(tmp_path / "a") as unfinished:
            unfinished.write_text("half")
            raise KeyError

    write_whole(tmp_path / "a", b"old")
    with pytest.raises(KeyError):
        fail()
    assert contents(tmp_path) == {"a": "old"}
