"""A git repository on this machine, opened for reading only."""

import os
from pathlib import Path
from typing import Self

from retrieval.errors import BadInput
from retrieval.snapshots.blobs import Blobs
from retrieval.snapshots.runner import Git, records

MOST_FILES = 1_000_000


class GitRepository:
    def __init__(self, git_dir: Path, work_tree: Path | None, hash_algorithm: str) -> None:
        self.git_dir = git_dir
        self.work_tree = work_tree
        self.hash_algorithm = hash_algorithm
        variables = {"GIT_DIR": str(git_dir)}
        if work_tree is not None:
            variables["GIT_WORK_TREE"] = str(work_tree)
        self.git = Git(work_tree or git_dir, variables)
        self.blobs = Blobs(self.git)
        self._has_complained = False
        self._found_commits: set[str] = set()

    @classmethod
    def open(cls, path: Path) -> Self:
        """Opens a work tree, a folder inside one, or a bare repository."""
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on names it cannot check
            raise BadInput(f"{path} is not a folder. Give the folder of a git repository.")
        path = path.resolve()
        # git distrusts another user's repository because its config can name programs to run.
        # The runner lets none of them run, so a checkout mounted in a container can be read.
        git = Git(path, config={"safe.directory": "*"})
        found = git.run(
            "rev-parse", "--show-object-format", "--is-inside-work-tree", "--absolute-git-dir"
        )
        if found.status != 0:
            raise BadInput(_why_not_opened(path, found.cause))
        algorithm, inside, git_dir = os.fsdecode(found.output).removesuffix("\n").split("\n", 2)
        work_tree = _checkout_holding(path) if inside == "true" else None
        return cls(Path(git_dir), work_tree, algorithm)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.blobs.close()

    @property
    def has_faltered(self) -> bool:
        """Whether something could not be read, as happens in a damaged repository."""
        return self._has_complained or self.blobs.has_lacked_one

    def find(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if it names one."""
        if not revision.isprintable() or revision.startswith(("-", "^")):
            return None
        if revision in self._found_commits:
            return revision
        # A suffix would become part of a revision such as `:/fix typo`, so that takes two steps.
        found = self._verify(revision) if ":" in revision else revision
        commit = self._verify(f"{found}^{{commit}}") if found else None
        if commit:
            self._found_commits.add(commit)
        return commit

    def resolve(self, revision: str) -> str:
        """Like `find`, but raises `BadInput`."""
        if commit := self.find(revision):
            return commit
        if ".." in revision:
            remedy = "It is a range: give its two ends as the base and the head."
        elif self.find(f"origin/{revision}"):
            remedy = f"Did you mean 'origin/{revision}'?"
        elif self._is_shallow():
            remedy = "The clone is shallow: fetch the revision, or run `git fetch --unshallow`."
        else:
            remedy = "Check its spelling, or fetch it first."
        raise BadInput(f"The revision {revision!r} names no commit in this repository. {remedy}")

    def merge_base(self, base: str, head: str) -> str:
        """Where two commits, given by id, part."""
        found = self.git.run("merge-base", "--end-of-options", base, head)
        if found.status == 0:
            return found.output.decode().strip()
        self._has_complained |= bool(found.errors)
        problem = f"The commits {base[:12]} and {head[:12]} have no merge base"
        if self._is_shallow():
            raise BadInput(
                f"{problem} in this shallow clone. Fetch deeper with `git fetch --unshallow`; "
                "in GitHub Actions, set `fetch-depth: 0`."
            )
        if found.errors:
            raise BadInput(f"{problem}: {found.cause}. Check the repository with `git fsck`.")
        raise BadInput(
            f"{problem}: their histories are unrelated. Choose a base that the head grew from."
        )

    def list_records(self, *arguments: str, git: Git | None = None) -> list[str]:
        """The `-z` output of a command that fails only if the repository is incomplete."""
        finished = (git or self.git).run(*arguments)
        if finished.status != 0:
            self._has_complained = True
            raise BadInput(
                f"The repository at {self.git_dir} cannot be read: {finished.cause}. "
                "Check it with `git fsck`, or clone it again without --filter."
            )
        if finished.output.count(b"\0") > MOST_FILES:
            raise BadInput(
                f"The repository holds too many files: at most {MOST_FILES:,} are read. "
                "Remove some from the commit, or review a diff."
            )
        return records(finished.output)

    def _verify(self, revision: str) -> str | None:
        found = self.git.run("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        self._has_complained |= bool(found.errors)
        return found.output.decode().strip() if found.status == 0 else None

    def _is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").output.strip() == b"true"


def _checkout_holding(path: Path) -> Path | None:
    """Found by its `.git`, since `core.worktree` could name any folder on the machine."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def _why_not_opened(path: Path, cause: str) -> str:
    if "dubious ownership" in cause or "unsafe repository" in cause:
        return (
            f"{path} belongs to another user. Run as that user, or trust the repository with "
            "`git config --global --add safe.directory FOLDER`."
        )
    if "not a git repository" in cause:
        return f"{path} is not a git repository. Give the folder of one, or review a diff."
    return f"{path} cannot be opened: {cause}. Check that `git status` works there."
