"""Snapshots whose content is in a repository's object store, above all a commit's."""

from collections.abc import Iterable, Mapping

from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import Entry, Mode, Unreadable

_MODES = {mode.value: mode for mode in Mode}


class StoredSnapshot:
    def __init__(self, repository: GitRepository, entries: Mapping[str, Entry]) -> None:
        self._blobs = repository.blobs
        self.entries = entries

    def size(self, path: str) -> int:
        return self._blobs.size(self._blob(path))

    def read(self, path: str) -> bytes:
        return self._blobs.read(self._blob(path))

    def preload(self, paths: Iterable[str]) -> None:
        """Reads these together, which makes asking for each of them cheap."""
        self._blobs.preload({self.entries[path].blob for path in paths})

    def _blob(self, path: str) -> str:
        entry = self.entries[path]
        if entry.mode is Mode.SUBMODULE:
            raise Unreadable("it is a submodule, whose content is in another repository.")
        return entry.blob


class CommitSnapshot(StoredSnapshot):
    def __init__(self, repository: GitRepository, commit: str) -> None:
        entries = {}
        for record in repository.list_records(
            "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit
        ):
            details, _, path = record.partition("\t")
            mode, _, blob = details.split(" ")
            entries[path] = Entry(blob, _MODES[mode])
        super().__init__(repository, entries)
