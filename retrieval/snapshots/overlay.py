"""Snapshots held in memory: given files, alone or laid over another snapshot."""

from collections.abc import Mapping

from retrieval.snapshots.snapshot import Entry, Mode, Snapshot, blob_id


class Overlay:
    """`files` on top of `under`. A path that maps to None is removed."""

    def __init__(self, files: Mapping[str, bytes | None], under: Snapshot | None = None) -> None:
        self._files = {path: content for path, content in files.items() if content is not None}
        self._under = under
        entries = dict(under.entries) if under is not None else {}
        for path, content in files.items():
            replaced = entries.pop(path, None)
            if content is not None:
                mode = replaced.mode if replaced and replaced.is_file else Mode.FILE
                entries[path] = Entry(blob_id(content), mode)
        self.entries: Mapping[str, Entry] = entries

    def size(self, path: str) -> int:
        if path in self._files or self._under is None:
            return len(self._files[path])
        return self._under.size(path)

    def read(self, path: str) -> bytes:
        if path in self._files or self._under is None:
            return self._files[path]
        return self._under.read(path)
