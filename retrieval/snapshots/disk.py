"""Reads files under a folder without ever following a symlink."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from retrieval.errors import BadInput
from retrieval.snapshots.snapshot import (
    MAX_FILE_BYTES,
    Entry,
    Mode,
    Unreadable,
    blob_id,
    path_to_bytes,
    stays_inside,
)

_CHANGED = "it changed on disk during the review. Run the review again."


class DiskFiles:
    """Remembers what it saw of each file, so that an entry's id and its content always agree."""

    def __init__(self, root: Path, hash_algorithm: str = "sha1") -> None:
        self._root = root
        self._algorithm = hash_algorithm
        self._seen: dict[str, tuple[int, str | None]] = {}
        self._problems: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._seen or path in self._problems

    def look_at(self, path: str) -> Entry | None:
        """The entry for a file or symlink. None if something else, or nothing, is there."""
        try:
            with self._parent(path) as (folder, name):
                status = os.stat(name, dir_fd=folder, follow_symlinks=False)
            mode = _mode(status)
            if mode is None:
                return None
            too_large = status.st_size > MAX_FILE_BYTES
            blob = None if too_large else blob_id(self._content(path), self._algorithm)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self._problems[path] = _explained(error)
            return Entry(self._stand_in_id(path, "unreadable"))
        self._seen[path] = (status.st_size, blob)
        return Entry(
            blob or self._stand_in_id(path, f"{status.st_size} {status.st_ctime_ns}"), mode
        )

    def size(self, path: str) -> int:
        if path in self._problems:
            raise Unreadable(self._problems[path])
        return self._seen[path][0]

    def read(self, path: str) -> bytes:
        if path in self._problems:
            raise Unreadable(self._problems[path])
        try:
            content = self._content(path)
        except OSError as error:
            raise Unreadable(_explained(error)) from error
        _, blob = self._seen[path]
        if blob is not None and blob_id(content, self._algorithm) != blob:
            raise Unreadable(_CHANGED)
        return content

    def digest(self, path: str, algorithm: str, prefix: bytes = b"") -> str:
        """A hash of `prefix` and a file of any size."""
        digest = hashlib.new(algorithm, prefix, usedforsecurity=False)
        try:
            with self._parent(path) as (folder, name), _open_file(folder, name) as file:
                while chunk := file.read(1024 * 1024):
                    digest.update(chunk)
        except OSError as error:
            raise Unreadable(_explained(error)) from error
        return digest.hexdigest()

    def _content(self, path: str) -> bytes:
        with self._parent(path) as (folder, name):
            if stat.S_ISLNK(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
                return os.readlink(name, dir_fd=folder)
            with _open_file(folder, name) as file:
                return file.read()

    @contextmanager
    def _parent(self, path: str) -> Iterator[tuple[int, bytes]]:
        """Descends one folder at a time, since any of them may have been swapped for a link."""
        if not stays_inside(path):
            raise FileNotFoundError(path)
        *folders, name = path_to_bytes(path).split(b"/")
        flags = os.O_RDONLY | os.O_DIRECTORY
        with ExitStack() as opened:
            descriptor = os.open(self._root, flags)
            opened.callback(os.close, descriptor)
            for folder in folders:
                descriptor = os.open(folder, flags | os.O_NOFOLLOW, dir_fd=descriptor)
                opened.callback(os.close, descriptor)
            yield descriptor, name

    def _stand_in_id(self, path: str, state: str) -> str:
        """An id that no other content has, for a file that is not read."""
        name = os.fsencode(self._root) + b"/" + path_to_bytes(path)
        return hashlib.new(self._algorithm, name + b"\0" + state.encode()).hexdigest()


def relative_folders(root: Path, folders: Iterable[Path]) -> tuple[str, ...]:
    """The folders that lie in `root`, as prefixes of its paths."""
    inside = [folder for folder in map(Path.resolve, folders) if folder.is_relative_to(root)]
    if root in inside:
        raise BadInput(
            f"{root} is revmend's data folder, which is never reviewed. "
            "Set REVMEND_DATA_DIR to another folder."
        )
    return tuple(f"{folder.relative_to(root).as_posix()}/" for folder in inside)


def _open_file(folder: int, name: bytes) -> BinaryIO:
    # Without O_NONBLOCK, a pipe put in the file's place would be waited on forever.
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "Not a regular file")
    return os.fdopen(descriptor, "rb")


def _mode(status: os.stat_result) -> Mode | None:
    if stat.S_ISLNK(status.st_mode):
        return Mode.SYMLINK
    if not stat.S_ISREG(status.st_mode):
        return None
    return Mode.EXECUTABLE if status.st_mode & stat.S_IXUSR else Mode.FILE


def _explained(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return _CHANGED
    return f"it cannot be opened ({error.strerror}). Check its permissions."
