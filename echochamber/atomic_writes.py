"""Writing a file so that nobody ever sees half of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from echochamber.errors import StorageError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file that takes the place of `path` once it is whole. A failure leaves `path` alone."""
    unfinished = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        if path.exists() and not path.is_file():
            # Such as /dev/stdout, which must be written to and never replaced.
            yield path
            return
        yield unfinished
        unfinished.replace(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        unfinished.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(data)
