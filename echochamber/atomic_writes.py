"""Writing the files that commands produce."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from echochamber.errors import StorageError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` once it is whole. A failure leaves `path` alone."""
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        if path.exists() and not path.is_file():
            # Such as /dev/stdout, which must be written to and never replaced.
            yield path
            return
        yield draft
        draft.replace(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)
