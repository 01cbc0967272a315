"""Opening files that may be compressed."""

from pathlib import Path
from typing import BinaryIO

from xopen import xopen


def open_binary(file: Path | BinaryIO) -> BinaryIO:
    """The bytes of a plain, gz, bz2, xz or zstd file, streamed."""
    return xopen(file, "rb", threads=0)
