"""A work tree as git would commit it, untracked files included."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from retrieval.snapshots.commit import StoredSnapshot
from retrieval.snapshots.disk import DiskFiles, relative_folders
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.lfs import MAX_POINTER_BYTES, read_pointer
from retrieval.snapshots.runner import Git, records
from retrieval.snapshots.snapshot import (
    MAX_FILE_BYTES,
    Entry,
    Mode,
    Unreadable,
    blob_id,
    path_to_bytes,
)
from retrieval.snapshots.staged import GitIndex

# Edited files are held in memory, so that the author can go on working during a review.
_HELD_BYTES = 64 * 1024 * 1024
_BINARY_SNIFF_BYTES = 8000


class WorkTreeSnapshot:
    """Untouched files are read from the object store, and only the others from disk."""

    def __init__(self, repository: GitRepository, exclude: Sequence[Path] = ()) -> None:
        index = GitIndex(repository)
        self.unmerged = frozenset(index.unmerged)
        self._algorithm = repository.hash_algorithm
        self._staged = StoredSnapshot(repository, index.entries)
        self._disk = DiskFiles(index.work_tree, self._algorithm)
        self._held: dict[str, bytes] = {}
        self._room = _HELD_BYTES
        self._converted: set[str] = set()

        excluded = relative_folders(index.work_tree, exclude)
        untracked = index.list_records("ls-files", "--others", "--exclude-standard", "-z")
        touched = index.touched()
        paths = [path for path in (*touched, *untracked) if not path.startswith(excluded)]
        conversions = _line_end_conversions(index.git, paths)
        entries = dict(index.entries)
        for path in paths:
            entries.pop(path, None)
            # git lists a nested repository as one name with a slash, and does not enter it.
            if path.endswith("/") or touched.get(path) is Mode.SUBMODULE:
                entries[path.rstrip("/")] = Entry(blob_id(path_to_bytes(path)), Mode.SUBMODULE)
            elif entry := self._look_at(path, conversions.get(path)):
                # git's idea of the mode allows for file systems without links or an x bit.
                entries[path] = Entry(entry.blob, touched.get(path) or entry.mode)
        self.entries: Mapping[str, Entry] = entries

    def size(self, path: str) -> int:
        if path in self._held or path in self._converted:
            return len(self.read(path))
        return self._staged.size(path) if self._is_staged(path) else self._disk.size(path)

    def read(self, path: str) -> bytes:
        if path in self._held:
            return self._held[path]
        if self._is_staged(path):
            return self._staged.read(path)
        content = self._disk.read(path)
        return content.replace(b"\r\n", b"\n") if path in self._converted else content

    def _is_staged(self, path: str) -> bool:
        entry = self.entries[path]
        if entry.mode is Mode.SUBMODULE:
            raise Unreadable("it is a repository of its own.")
        return entry == self._staged.entries.get(path) or path not in self._disk

    def _look_at(self, path: str, conversion: str | None) -> Entry | None:
        entry = self._disk.look_at(path)
        if entry is None or not entry.is_file:
            return entry
        # What cannot be read stays listed, and fails when it is compared.
        with suppress(Unreadable):
            if self._is_staged_in_another_form(path):
                return self._staged.entries[path]
            if self._disk.size(path) <= MAX_FILE_BYTES:
                return entry._replace(blob=self._take_content(path, conversion))
        return entry

    def _take_content(self, path: str, conversion: str | None) -> str:
        content = self._disk.read(path)
        if b"\r\n" in content and self._git_would_convert(path, content, conversion):
            content = content.replace(b"\r\n", b"\n")
            self._converted.add(path)
        if len(content) <= self._room:
            self._held[path] = content
            self._room -= len(content)
        return blob_id(content, self._algorithm)

    def _git_would_convert(self, path: str, content: bytes, conversion: str | None) -> bool:
        if conversion != "auto":
            return conversion == "set"
        if b"\0" in content[:_BINARY_SNIFF_BYTES]:
            return False
        staged_size = self._staged_size(path)
        if staged_size is None or staged_size > MAX_FILE_BYTES:
            return True
        return b"\r\n" not in self._staged.read(path)

    def _is_staged_in_another_form(self, path: str) -> bool:
        """Whether only the timestamp changed, of a file that is very large or kept in Git LFS."""
        size, staged_size = self._disk.size(path), self._staged_size(path)
        if size == staged_size and size > MAX_FILE_BYTES:
            blob = self._disk.digest(path, self._algorithm, b"blob %d\0" % size)
            return blob == self._staged.entries[path].blob
        if staged_size is None or staged_size > MAX_POINTER_BYTES:
            return False
        pointer = read_pointer(self._staged.read(path))
        if pointer is None or pointer.size != size:
            return False
        return pointer.sha256 == self._disk.digest(path, "sha256")

    def _staged_size(self, path: str) -> int | None:
        try:
            return self._staged.size(path) if path in self._staged.entries else None
        except Unreadable:
            return None


def _line_end_conversions(git: Git, paths: Iterable[str]) -> dict[str, str]:
    """When git turns each path's CRLF into LF: always (`set`), `auto`, or never (`unset`)."""
    names = b"".join(path_to_bytes(path) + b"\0" for path in paths)
    if not names:
        return {}
    autocrlf = git.run("config", "--type=bool-or-str", "core.autocrlf").output.strip()
    default = "auto" if autocrlf in (b"true", b"input") else "unset"
    fields = records(git.output("check-attr", "-z", "--stdin", "text", "eol", stdin=names))
    conversions = {}
    for path, text, line_end in zip(fields[::6], fields[2::6], fields[5::6], strict=True):
        if text in ("set", "unset", "auto"):
            conversions[path] = text
        else:
            conversions[path] = "set" if line_end in ("lf", "crlf") else default
    return conversions
