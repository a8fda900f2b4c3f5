"""A plain folder as a snapshot."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from retrieval.errors import BadInput
from retrieval.snapshots.disk import DiskFiles, relative_folders
from retrieval.snapshots.snapshot import Entry

_VERSION_CONTROL = (".git", ".hg", ".svn")


class FolderSnapshot:
    """Every file and symlink, but for version control's own and those under `exclude`."""

    def __init__(self, folder: Path, exclude: Sequence[Path] = ()) -> None:
        root = folder.resolve()
        self._files = DiskFiles(root)
        self.entries: Mapping[str, Entry] = {
            path: entry
            for path in sorted(_walk(root, relative_folders(root, exclude)))
            if (entry := self._files.look_at(path))
        }

    def size(self, path: str) -> int:
        return self._files.size(path)

    def read(self, path: str) -> bytes:
        return self._files.read(path)


def _walk(root: Path, excluded: tuple[str, ...]) -> Iterator[str]:
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        try:
            children = list(os.scandir(root / prefix))
        except OSError as error:
            if not prefix:
                raise BadInput(
                    f"{root} cannot be listed ({error.strerror}). Give a folder that you can read."
                ) from error
            # Listed as one entry that cannot be read, so that it is not lost in silence.
            yield prefix + "*"
            continue
        for child in children:
            if child.name in _VERSION_CONTROL:
                continue
            if not child.is_dir(follow_symlinks=False):
                yield prefix + child.name
            elif (folder := f"{prefix}{child.name}/") not in excluded:
                waiting.append(folder)
