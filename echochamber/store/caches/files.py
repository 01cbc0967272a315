"""Files in the cache folder, any of which may be damaged or deleted at any moment.

So none is memory-mapped, since touching a mapping whose file was cut short kills the process.
What is read is checked against a checksum, and no answer depends on a write that succeeds.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from echochamber.atomic_writes import replacing
from echochamber.errors import StorageError

log = logging.getLogger(__name__)


class DamagedCacheError(StorageError):
    pass


@contextmanager
def taking_turns(lock: Path) -> Iterator[None]:
    """So that processes do not all build the same file. Without the lock they only waste time."""
    with ExitStack() as stack:
        with suppress(OSError):
            lock.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock))
        yield


def save(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as unfinished, unfinished.open("wb") as file:
            file.writelines(parts)
    except (OSError, StorageError) as error:
        log.warning("A cache was not saved: %s", error)
