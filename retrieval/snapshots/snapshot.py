"""A snapshot: the map from path to content that every stage of a review reads.

Paths are relative and use `/`. Bytes of a path that are not UTF-8 are held as surrogate escapes.
"""

import hashlib
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, Protocol

MAX_FILE_BYTES = 10 * 1024 * 1024
"""A larger file is listed, but not compared. The largest hand-written sources have about 3 MB."""


class Mode(StrEnum):
    """What kind of thing a path holds, in git's notation."""

    FILE = "100644"
    EXECUTABLE = "100755"
    SYMLINK = "120000"
    SUBMODULE = "160000"


class Entry(NamedTuple):
    blob: str
    """Names the content: equal ids mean equal bytes, so caches are keyed by it."""
    mode: Mode = Mode.FILE

    @property
    def is_file(self) -> bool:
        return self.mode in (Mode.FILE, Mode.EXECUTABLE)


class Unreadable(Exception):
    """A listed path whose content cannot be had, such as a blob that a partial clone lacks."""


class Snapshot(Protocol):
    @property
    def entries(self) -> Mapping[str, Entry]: ...

    def size(self, path: str) -> int:
        """The length of a listed path's content, without loading it. Raises `Unreadable`."""

    def read(self, path: str) -> bytes:
        """A listed path's content; for a symlink, its target's name. Raises `Unreadable`."""


def blob_id(content: bytes, algorithm: str = "sha1") -> str:
    """The id that git gives this content."""
    digest = hashlib.new(algorithm, b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def stays_inside(path: str) -> bool:
    """Whether a path is relative and cannot climb out of its tree."""
    return "\0" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))


def path_from_bytes(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


def path_to_bytes(path: str) -> bytes:
    return path.encode(errors="surrogateescape")
