"""From what was typed on the command line to the change that it means."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from retrieval.change.change import Change
from retrieval.change.from_diff import change_from_diff
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.folder import FolderSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.mirror import mirrors_folder
from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.snapshot import Snapshot
from retrieval.snapshots.work_tree import WorkTreeSnapshot
from service.cli.inputs import read_input
from service.settings import Settings

if TYPE_CHECKING:
    from workers.github.client import PullRequest

_LOOSE_DIFFS = "diffs"


@dataclass(frozen=True, kw_only=True)
class Selection:
    target: str | None = None
    base: str | None = None
    head: str | None = None
    staged: bool = False
    diff: Path | None = None

    @property
    def is_pull_request(self) -> bool:
        target = self.target or ""
        return "://" in target or ("/pull/" in target and not Path(target).exists())


@dataclass(frozen=True)
class Selected:
    change: Change
    repository_key: str
    """Names the index that serves it."""
    repository: str | None = None
    """Its name in the operator's policy."""
    title: str = ""
    description: str = ""
    base_tip: Snapshot | None = None
    pull: "PullRequest | None" = None


def open_selection(selection: Selection, settings: Settings, stack: ExitStack) -> Selected:
    """The change can be read for as long as `stack` is open."""
    target = selection.target
    if target and selection.is_pull_request:
        _refuse_with("A pull request's URL", selection, "base", "head", "staged", "diff")
        return _pull_request(target, settings, stack)
    if selection.diff:
        _refuse_with("--diff", selection, "base", "head", "staged")
        return _diff(_read_diff(selection.diff), target, settings, stack)
    if selection.staged:
        _refuse_with("--staged", selection, "head")
    repository = stack.enter_context(GitRepository.open(Path(target or Path.cwd())))
    change = change_from_git(
        repository,
        base=selection.base,
        head=selection.head,
        staged=selection.staged,
        exclude=[settings.data_dir],
    )
    return _local(change, repository)


def _local(change: Change, repository: GitRepository) -> Selected:
    folder = repository.work_tree or repository.git_dir
    return Selected(change, str(repository.git_dir), str(folder))


def _refuse_with(given: str, selection: Selection, *flags: str) -> None:
    for flag in flags:
        if getattr(selection, flag):
            raise BadInput(f"{given} cannot be used with --{flag}. Leave one of them out.")


def _pull_request(url: str, settings: Settings, stack: ExitStack) -> Selected:
    from workers.github.address import parse_pull_url
    from workers.github.checkout import open_pull
    from workers.github.client import GitHub

    github_settings = settings.github_settings_of_a_command()
    address = parse_pull_url(url, github_settings)
    pull = stack.enter_context(GitHub(github_settings)).pull_request(address)
    mirrors = Mirrors(mirrors_folder(settings.cache_dir), settings.cache_bytes)
    change, base_tip = stack.enter_context(open_pull(pull, mirrors))
    name = address.repository.lower()
    return Selected(change, name, name, pull.title, pull.body, base_tip, pull)


def _read_diff(path: Path) -> bytes:
    if str(path) == "-":
        return sys.stdin.buffer.read()
    return read_input(path, "Give --diff a file, or - for standard input.")


def _diff(diff: bytes, target: str | None, settings: Settings, stack: ExitStack) -> Selected:
    """A tree that was named must fit the diff. The repository that we stand in only may."""
    try:
        repository = stack.enter_context(GitRepository.open(Path(target or ".")))
    except BadInput:
        if target is None:
            return Selected(change_from_diff(diff), _LOOSE_DIFFS)
        folder = FolderSnapshot(Path(target), [settings.data_dir])
        name = str(Path(target).resolve())
        return Selected(change_from_diff(diff, folder), name, name)
    files, folder_name = current_files(repository, settings), _subfolder(repository, target)
    return _local(change_from_diff(diff, files, bool(target), folder_name), repository)


def _subfolder(repository: GitRepository, target: str | None) -> str:
    """Where in the work tree the command was run or pointed. Empty at its root."""
    folder, root = Path(target or ".").resolve(), repository.work_tree
    return folder.relative_to(root).as_posix() if root and root in folder.parents else ""


def current_files(repository: GitRepository, settings: Settings) -> Snapshot:
    """The working tree, or a bare repository's HEAD."""
    if repository.work_tree is None:
        return CommitSnapshot(repository, repository.resolve("HEAD"))
    return WorkTreeSnapshot(repository, [settings.data_dir])
