"""Making glibc's malloc give back what has been freed. Elsewhere this does nothing."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def use_one_arena() -> None:
    """By default each thread has an arena of its own, which stays as large as it ever was."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def return_free_pages() -> None:
    """By itself, malloc returns only those at the very end of its heap."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
