"""What git's index holds: the next commit, and the files that differ from it on disk."""

import os
from pathlib import Path

from retrieval.errors import BadInput
from retrieval.snapshots.commit import StoredSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.runner import Git, records
from retrieval.snapshots.snapshot import Entry, Mode


class GitIndex:
    def __init__(self, repository: GitRepository) -> None:
        if repository.work_tree is None:
            raise BadInput(
                f"The repository at {repository.git_dir} has no work tree. "
                "Name the head revision to review."
            )
        self.work_tree = repository.work_tree
        self._repository = repository
        self.git = _without_filters(repository.git).with_variables(_hook_index(repository.git_dir))
        self.entries: dict[str, Entry] = {}
        self.unmerged: set[str] = set()
        for record in self.list_records("ls-files", "--stage", "-z"):
            details, _, path = record.partition("\t")
            mode, blob, stage = details.split(" ")
            self.entries[path] = Entry(blob, Mode(mode))
            if stage != "0":
                self.unmerged.add(path)

    def list_records(self, *arguments: str) -> list[str]:
        return self._repository.list_records(*arguments, git=self.git)

    def touched(self, *options: str) -> dict[str, Mode | None]:
        """The files that may differ on disk, each with its mode there, or None if it is gone.

        A file that a sparse checkout leaves out is not among them.
        """
        fields = self.list_records(
            "diff-files", "--raw", "-z", "--no-renames", "--ignore-submodules=dirty", *options
        )
        modes = [details.split(" ")[1] for details in fields[::2]]
        return {
            path: Mode(mode) if int(mode) else None
            for path, mode in zip(fields[1::2], modes, strict=True)
        }


class StagedSnapshot(StoredSnapshot):
    def __init__(self, repository: GitRepository) -> None:
        index = GitIndex(repository)
        if index.unmerged:
            raise BadInput(
                f"{min(index.unmerged)!r} has an unresolved merge conflict. Resolve the conflicts "
                "and `git add` the files, or review the work tree instead."
            )
        # `git add --intent-to-add` lists a file as empty, but a commit would leave it out.
        intended = index.touched("--ita-invisible-in-index", "--diff-filter=A")
        entries = {path: entry for path, entry in index.entries.items() if path not in intended}
        super().__init__(repository, entries)


def _without_filters(git: Git) -> Git:
    """git runs a file's clean filter when timestamps cannot tell whether the file changed."""
    keys = records(git.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.").output)
    return git.with_config(
        {
            f"{key.rpartition('.')[0]}.{setting}": ""
            for key in keys
            for setting in ("clean", "smudge", "process", "required")
        }
    )


def _hook_index(git_dir: Path) -> dict[str, str]:
    """`git commit --all` and `git commit FILE` hand their hooks a temporary index."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return {}
    index = Path(named).resolve()
    of_another_repository = index.parent != git_dir and (index.parent / "HEAD").exists()
    return {"GIT_INDEX_FILE": str(index)} if index.is_file() and not of_another_repository else {}
