"""Scratch repositories made of chosen files of the real ones."""

import argparse
import random
import subprocess
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from pull_requests import PullRequest, pull_requests

from retrieval.languages.registry import language_of
from retrieval.parsing.messages import Limits
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import Unreadable

_FOLDERS = {"C#": "csharp", "C++": "cpp"}


class Project(NamedTuple):
    language: str
    """As revmend names it."""
    name: str
    clone: Path
    revision: str


class File(NamedTuple):
    path: str
    blob: str
    lines: int


def projects(arguments: argparse.Namespace) -> list[Project]:
    """Each repository once, at the head of its latest pull request."""
    by_clone: dict[Path, list[PullRequest]] = {}
    for pull in pull_requests(arguments):
        by_clone.setdefault(pull.clone, []).append(pull)
    return [_project(max(pulls, key=_number)) for pulls in by_clone.values()]


def source_files(project: Project) -> list[File]:
    """Those in its language that are not too large to be parsed. Copies are left out."""
    wanted = {project.language, "c"} if project.language == "cpp" else {project.language}
    found: dict[str, File] = {}
    with GitRepository.open(project.clone) as repository:
        snapshot = CommitSnapshot(repository, repository.resolve(project.revision))
        for path, entry in snapshot.entries.items():
            language = language_of(path)
            if not entry.is_file or language is None or language.name not in wanted:
                continue
            try:
                content = snapshot.read(path)
            except Unreadable:
                continue
            if len(content) <= Limits().file_bytes:
                found.setdefault(entry.blob, File(path, entry.blob, content.count(b"\n")))
    return list(found.values())


def line_count(files: Iterable[File]) -> int:
    return sum(file.lines for file in files)


def sample_of(files: list[File], lines: int) -> list[File]:
    """A seeded choice of files with at most this many lines."""
    shuffled = random.Random(1).sample(files, len(files))
    totals = accumulate(file.lines for file in shuffled)
    return sorted(file for file, total in zip(shuffled, totals, strict=True) if total <= lines)


class Scratch:
    """It borrows the objects of the clones, and writes nothing to them."""

    def __init__(self, folder: Path, sources: Iterable[Project]) -> None:
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--quiet")
        stores = [_object_store(project.clone) for project in sources]
        (folder / ".git/objects/info/alternates").write_text("".join(stores))

    def commit(self, files: Iterable[File]) -> str:
        """Adds these to the files that it has."""
        listed = "".join(f"100644 {file.blob}\t{file.path}\0" for file in files)
        self.git("update-index", "-z", "--index-info", stdin=listed.encode())
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "--message", "Add files")
        return self.git("rev-parse", "HEAD").decode().strip()

    def commit_contents(self, contents: Mapping[str, bytes]) -> str:
        blobs = {
            path: self.git("hash-object", "-w", "--stdin", stdin=content).decode().strip()
            for path, content in contents.items()
        }
        return self.commit(File(path, blob, 0) for path, blob in blobs.items())

    def check_out(self) -> None:
        self.git("checkout-index", "--all")

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        settings = ("user.name=Benchmark", "user.email=benchmark@example.com", "commit.gpgSign=no")
        options = [word for setting in (*settings, "gc.auto=0") for word in ("-c", setting)]
        command = ["git", "-C", str(self.folder), *options, *arguments]
        return subprocess.check_output(command, input=stdin)


def _number(pull: PullRequest) -> int:
    return int(pull.name.partition("#")[2])


def _project(pull: PullRequest) -> Project:
    language = _FOLDERS.get(pull.language, pull.language.lower())
    return Project(language, pull.name.partition("#")[0], pull.clone, pull.head)


def _object_store(clone: Path) -> str:
    options = ("--path-format=absolute", "--git-path", "objects")
    return subprocess.check_output(["git", "-C", str(clone), "rev-parse", *options], text=True)
