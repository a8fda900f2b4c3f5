"""Measures a disk's room and the cache's files, and removes those, while others change them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrieval.errors import Unavailable

GIGABYTE = 10**9
DEFAULT_CACHE_BYTES = 20 * GIGABYTE
# What is left lets running reviews store their results, and webhooks be accepted.
_RESERVED_BYTES = 256 * 1024**2
_RESERVED_SHARE = 0.02


class DiskFull(Unavailable):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The disk of {folder} is full. Free some space, or lower REVMEND_CACHE_GB."
        )


class NoTemporaryFiles(Unavailable):
    def __init__(self, error: OSError) -> None:
        super().__init__(
            f"Temporary files cannot be written ({error.strerror}). "
            "Free some space, or set TMPDIR to another folder."
        )


class Room(NamedTuple):
    free_bytes: int
    disk_bytes: int

    @property
    def free_share(self) -> float:
        return self.free_bytes / self.disk_bytes


def least_room(*folders: Path) -> Room | None:
    """On the fullest of their disks. None if none can be measured."""
    rooms = []
    for folder in folders:
        with suppress(OSError):
            usage = shutil.disk_usage(folder)
            if usage.total:
                rooms.append(Room(usage.free, usage.total))
    return min(rooms, key=lambda room: room.free_share, default=None)


def has_room(folder: Path) -> bool:
    room = least_room(folder)
    if room is None:
        # Whatever writes there will report the real cause.
        return True
    return room.free_bytes >= _RESERVED_BYTES or room.free_share >= _RESERVED_SHARE


def bytes_under(folder: Path) -> int:
    """The room that its files take on disk. No link is followed."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_blocks * 512
    return total


def remove(path: Path) -> None:
    """Whatever is there: a folder, a file, a link or nothing."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
