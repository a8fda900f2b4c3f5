"""The files of a folder that belong to the project: what git tracks, or would."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from retrieval.change.decoding import decode
from retrieval.change.ignoring import is_valid_pattern
from retrieval.errors import BadInput
from retrieval.snapshots.disk import DiskFiles, relative_folders
from retrieval.snapshots.folder import FolderSnapshot, walk
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import MAX_FILE_BYTES, Unreadable

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def project_files(folder: Path, exclude: Sequence[Path] = ()) -> FolderSnapshot:
    """Paths are relative to the folder, and the content is what is on disk."""
    root = folder.resolve()
    excluded = relative_folders(root, exclude)
    # git lists nothing in a folder that it ignores, yet the user asked for this one.
    listed = _listed_by_git(root) or walk(root, excluded, _GitIgnores(root).ignores)
    return FolderSnapshot(root, exclude, listed)


def _listed_by_git(root: Path) -> set[str]:
    """A file that is tracked counts, even if a pattern would ignore it."""
    try:
        with GitRepository.open(root) as repository:
            if repository.work_tree is None:
                return set()
            records = repository.list_records(
                "ls-files", "-z", "--cached", "--others", "--exclude-standard"
            )
            inside = root.relative_to(repository.work_tree)
    except BadInput:
        return set()
    prefix = "".join(f"{part}/" for part in inside.parts)
    paths = {record.removeprefix(prefix) for record in records if record.startswith(prefix)}
    # git lists a submodule or a nested repository by its folder, and does not enter it.
    for nested in [path.rstrip("/") for path in paths if (root / path / ".git").exists()]:
        if nested and (root / nested).resolve() == root / nested:
            paths |= {f"{nested}/{path}" for path in _listed_by_git(root / nested)}
    return {path for path in paths if path and not path.endswith("/")}


class _GitIgnores:
    """The `.gitignore` files of a folder that is in no repository."""

    def __init__(self, root: Path) -> None:
        self._files = DiskFiles(root)
        self._specs: dict[str, GitIgnoreSpec | None] = {}

    def ignores(self, path: str) -> bool:
        """The nearest file that has a matching pattern decides."""
        folders = path.rstrip("/").split("/")[:-1]
        for depth in range(len(folders), -1, -1):
            prefix = "".join(f"{folder}/" for folder in folders[:depth])
            if prefix not in self._specs:
                self._specs[prefix] = self._read(prefix + ".gitignore")
            if spec := self._specs[prefix]:
                verdict = spec.check_file(path.removeprefix(prefix)).include
                if verdict is not None:
                    return verdict
        return False

    def _read(self, path: str) -> "GitIgnoreSpec | None":
        from pathspec import GitIgnoreSpec

        entry = self._files.look_at(path)
        # Without its patterns more is scanned, never less.
        with suppress(Unreadable):
            if entry and entry.is_file and self._files.size(path) <= MAX_FILE_BYTES:
                lines = decode(self._files.read(path)).lines
                return GitIgnoreSpec.from_lines(filter(is_valid_pattern, lines))
        return None
