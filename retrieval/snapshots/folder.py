"""A plain folder as a snapshot."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from retrieval.errors import BadInput
from retrieval.snapshots.disk import DiskFiles, relative_folders
from retrieval.snapshots.snapshot import Entry

_VERSION_CONTROL = (".git", ".hg", ".svn")


class FolderSnapshot:
    """Every file and symlink, but for version control's own and those under `exclude`."""

    def __init__(
        self, folder: Path, exclude: Sequence[Path] = (), listed: Iterable[str] | None = None
    ) -> None:
        """With `listed`, only those paths."""
        root = folder.resolve()
        excluded = relative_folders(root, exclude)
        self._files = DiskFiles(root)
        self.entries: Mapping[str, Entry] = {
            path: entry
            for path in sorted(walk(root, excluded) if listed is None else listed)
            if not path.startswith(excluded)
            if (entry := self._files.look_at(path))
        }

    def size(self, path: str) -> int:
        return self._files.size(path)

    def read(self, path: str) -> bytes:
        return self._files.read(path)


def walk(
    root: Path, excluded: tuple[str, ...], is_ignored: Callable[[str], bool] = lambda path: False
) -> Iterator[str]:
    """`is_ignored` is asked of files, and of folders, whose paths end with a slash."""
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
            is_folder = child.is_dir(follow_symlinks=False)
            path = f"{prefix}{child.name}/" if is_folder else prefix + child.name
            if child.name in _VERSION_CONTROL or path in excluded or is_ignored(path):
                continue
            if is_folder:
                waiting.append(path)
            else:
                yield path
