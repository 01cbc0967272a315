"""Writing a file so that nobody ever sees half of it, and so that a kill leaves no part behind."""

import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from echochamber.errors import StorageError

_UNFINISHED = ".echochamber-unfinished-"
_OPEN_FILES = Path("/proc/self/fd")
_JUST_CREATED_SECONDS = 60


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """A new file that takes the place of `path` once it is whole. A failure leaves `path` alone."""
    try:
        if path.exists() and not path.is_file():
            # Such as /dev/stdout, which must be written to and never replaced.
            yield path
        elif (descriptor := _open_nameless(path.parent, mode)) is None:
            with unfinished_file(path.parent, mode) as unfinished:
                yield unfinished
                unfinished.replace(path)
        else:
            try:
                yield _OPEN_FILES / str(descriptor)
                _give_name(descriptor, path)
            finally:
                os.close(descriptor)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from error


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(data)


@contextmanager
def unfinished_file(folder: Path, mode: int) -> Iterator[Path]:
    """A new, empty file. If a kill leaves it behind, the next write to the folder deletes it."""
    path = _fresh_name(folder)
    path.touch(mode, exist_ok=False)
    try:
        with _claimed(path):
            yield path
    finally:
        path.unlink(missing_ok=True)


def _open_nameless(folder: Path, mode: int) -> int | None:
    """Only Linux can, and only on most file systems."""
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _give_name(descriptor: int, path: Path) -> None:
    # A link cannot replace a file, so for an instant the file has a name that a sweep knows.
    source, passing = _OPEN_FILES / str(descriptor), _fresh_name(path.parent)
    with _claimed(source):
        # Python follows the link in /proc only when it is given a folder, which Linux then ignores.
        os.link(source, passing, src_dir_fd=descriptor)
        try:
            passing.replace(path)
        finally:
            passing.unlink(missing_ok=True)


def _fresh_name(folder: Path) -> Path:
    _sweep(folder)
    return folder / f"{_UNFINISHED}{secrets.token_hex(8)}"


def _sweep(folder: Path) -> None:
    for leftover in folder.glob(f"{_UNFINISHED}*"):
        with suppress(OSError):
            # An empty one holds nothing private, and its writer may be about to claim it.
            status = leftover.stat()
            if status.st_size or time.time() - status.st_mtime > _JUST_CREATED_SECONDS:
                with _claimed(leftover):
                    leftover.unlink()


@contextmanager
def _claimed(path: Path) -> Iterator[None]:
    """Fails if a living process has claimed the file."""
    if sys.platform == "win32":
        # Windows itself refuses to delete a file that is being written.
        yield
    else:
        import fcntl

        with path.open("r+b") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise
            except OSError:
                pass  # Some network file systems have no locks.
            yield
