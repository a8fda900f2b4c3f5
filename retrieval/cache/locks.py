"""File locks that hold between threads and processes, and end with a crash.

Whoever holds a lock alone may delete its file. So a lock counts only if, once it is taken, its
path still leads to the file that was locked.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

USE = ".use"
"""Held shared by all who use an entry of the cache. Its time is that of the last use."""
_POLL_SECONDS = 0.05


class Busy(Exception):
    """Another holder kept the lock for the whole wait."""


@contextmanager
def locked(path: Path, *, shared: bool = False, seconds: float = 0) -> Iterator[int]:
    """Gives the lock's descriptor. Creates the file and its folder."""
    deadline = time.monotonic() + seconds
    while (descriptor := _take(path, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)) is None:
        if time.monotonic() >= deadline:
            raise Busy(path)
        time.sleep(_POLL_SECONDS)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def in_use(path: Path, seconds: float) -> Iterator[None]:
    """Keeps an entry from being evicted, and notes when it was used."""
    with locked(path, shared=True, seconds=seconds) as descriptor:
        try:
            yield
        finally:
            with suppress(OSError):
                os.utime(descriptor, ns=(time.time_ns(),) * 2)


def _make_private(folder: Path) -> None:
    """Its missing parents too, which may include the data folder."""
    if not folder.parent.exists():
        _make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def _take(path: Path, kind: int) -> int | None:
    _make_private(path.parent)
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except FileNotFoundError:
        return None
    is_held = False
    try:
        with suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
            is_held = os.path.samestat(os.fstat(descriptor), path.stat())
    finally:
        if not is_held:
            os.close(descriptor)
    return descriptor if is_held else None
