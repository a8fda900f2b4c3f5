"""The change in a git repository: between commits, or up to the index or the work tree."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from retrieval.change.change import Change, FileChange, History
from retrieval.change.compare import compare
from retrieval.change.history import read_history
from retrieval.errors import BadInput
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot
from retrieval.snapshots.staged import StagedSnapshot
from retrieval.snapshots.work_tree import WorkTreeSnapshot


def change_from_git(
    repository: GitRepository,
    *,
    base: str | None,
    head: str | None,
    staged: bool = False,
    exclude: Sequence[Path] = (),
) -> Change:
    """Starts at the merge base. The base defaults to HEAD, and the head to the work tree.

    `exclude` names folders of the work tree that are never read.
    """
    if head is None:
        return _uncommitted(repository, base, staged, exclude)
    if staged:
        raise BadInput("Staged changes have no head revision. Ask for one or the other.")
    base_tip = repository.resolve("HEAD" if base is None else base)
    head_commit = repository.resolve(head)
    base_commit = repository.merge_base(base_tip, head_commit)
    old, new = CommitSnapshot(repository, base_commit), CommitSnapshot(repository, head_commit)
    notes = []
    if base_commit == head_commit:
        notes.append(
            "The base already holds every commit of the head, so nothing differs. "
            "To review them, choose an earlier base."
        )
    files = _compare(repository, old, new)
    history = cache(partial(read_history, repository, base_commit, head_commit, old, new))
    return Change(old, new, files, base_commit, head_commit, tuple(notes), history)


def _uncommitted(
    repository: GitRepository, base: str | None, staged: bool, exclude: Sequence[Path]
) -> Change:
    base_commit = _start_of_uncommitted(repository, base)
    old: Snapshot = CommitSnapshot(repository, base_commit) if base_commit else Overlay({})
    new = StagedSnapshot(repository) if staged else WorkTreeSnapshot(repository, exclude)
    notes = []
    if isinstance(new, WorkTreeSnapshot) and new.unmerged:
        notes.append(
            f"A merge is unfinished. Files with conflicts, such as {min(new.unmerged)}, "
            "were read as they are on disk."
        )

    @cache
    def history() -> History:
        checked_out = repository.find("HEAD") if base is not None else None
        return (
            read_history(repository, base_commit, checked_out, old, new)
            if checked_out
            else History()
        )

    files = _compare(repository, old, new)
    if staged and base is None and (merged := repository.find("MERGE_HEAD")):
        files = _unlike(CommitSnapshot(repository, merged), new, files)
        notes.append("This is a merge. Files that it takes unchanged from one side are left out.")
    return Change(old, new, files, base_commit, None, tuple(notes), history)


def _unlike(other: Snapshot, new: Snapshot, files: Sequence[FileChange]) -> tuple[FileChange, ...]:
    return tuple(
        each for each in files if other.entries.get(each.path) != new.entries.get(each.path)
    )


def _start_of_uncommitted(repository: GitRepository, base: str | None) -> str | None:
    """None before the first commit, when every file is new."""
    checked_out = repository.find("HEAD")
    if base is None or (base == "HEAD" and checked_out is None):
        return checked_out
    base_tip = repository.resolve(base)
    return repository.merge_base(base_tip, checked_out) if checked_out else base_tip


def _compare(repository: GitRepository, old: Snapshot, new: Snapshot) -> tuple[FileChange, ...]:
    differing = old.entries.items() ^ new.entries.items()
    repository.blobs.preload({entry.blob for _, entry in differing if entry.is_file})
    return compare(old, new)
