"""Bare mirrors of remote repositories, shared by threads and processes.

Beside each mirror lie two lock files. `.use` is held shared by everyone who reads the mirror, so
whoever holds it alone may delete the mirror. `.fetch` is held by the one who writes. A fetch only
adds objects, so it never disturbs a reader.
"""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.remote import Remote, check_ref, check_remote_url, host_and_port
from retrieval.snapshots.runner import NO_USER_CONFIG, Finished, Git

__all__ = ["Fetched", "Mirrors", "Remote", "check_remote_url"]

FETCH_TIMEOUT_SECONDS = 1800.0
_LOCK_POLL_SECONDS = 0.05
# Asked only for commits that it has, git would not call the server, and a caller without access
# could read what another caller fetched. A pattern, though it matches nothing, makes it call.
_ACCESS_CHECK = "+refs/revmend/access-check/*:refs/access-check/*"


class Fetched(NamedTuple):
    repository: GitRepository
    commits: tuple[str, ...]


class Mirrors:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()

    @contextmanager
    def fetch(self, remote: Remote, refs: Sequence[str]) -> Iterator[Fetched]:
        """Fetches branches, tags, full ref names or commit ids, and gives their commits."""
        host_and_port(remote.url)
        for ref in refs:
            check_ref(ref)
        mirror = self._folder / f"{_digest(remote.url.rstrip('/'))}.git"
        with ExitStack() as held:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(_locked(mirror.with_suffix(".use"), fcntl.LOCK_SH))
                with _locked(mirror.with_suffix(".fetch"), fcntl.LOCK_EX) as lock:
                    _update(mirror, remote, refs, lock)
                    repository = held.enter_context(GitRepository.open(mirror))
                    commits = tuple(_fetched_commit(repository, ref) for ref in refs)
            except OSError as error:
                raise Unavailable(
                    f"The mirrors in {self._folder} cannot be written ({error.strerror}). "
                    "Check the folder's permissions and free space."
                ) from error
            yield Fetched(repository, commits)


def _update(mirror: Path, remote: Remote, refs: Sequence[str], lock: int) -> None:
    git = Git(mirror.parent, {**NO_USER_CONFIG, "GIT_DIR": str(mirror)}, held_locks=(lock,))
    if all((mirror / part).exists() for part in ("HEAD", "config", "objects", "refs")):
        _remove_leftovers(mirror)
    else:
        _create(git, mirror, "sha1")
    finished = _fetch(git, remote, refs)
    if "mismatched algorithms" in finished.errors and not git.output("for-each-ref", "--count=1"):
        _create(git, mirror, "sha256")
        finished = _fetch(git, remote, refs)
    if finished.status != 0:
        raise remote.explain(finished)


def _fetch(git: Git, remote: Remote, refs: Sequence[str]) -> Finished:
    return remote.reached_by(git).run(
        "fetch",
        "--no-tags",
        "--no-recurse-submodules",
        "--no-write-fetch-head",
        "--update-shallow",
        "--end-of-options",
        remote.url,
        _ACCESS_CHECK,
        *(f"+{ref}:{_local_name(ref)}" for ref in dict.fromkeys(refs)),
        timeout=FETCH_TIMEOUT_SECONDS,
    )


def _create(git: Git, mirror: Path, hash_algorithm: str) -> None:
    """Built under another name, so that a killed `git init` leaves no half of a mirror."""
    unfinished = mirror.with_suffix(".new")
    for folder in (unfinished, mirror):
        shutil.rmtree(folder, ignore_errors=True)
    git.with_variables({"GIT_DIR": str(unfinished)}).output(
        "init", "--quiet", "--bare", "--template=", f"--object-format={hash_algorithm}"
    )
    unfinished.rename(mirror)


def _remove_leftovers(mirror: Path) -> None:
    """git inherits the fetch lock, so whoever holds it knows that these have no living owner."""
    for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*", "objects/pack/*.keep"):
        for leftover in mirror.glob(pattern):
            leftover.unlink()


def _fetched_commit(repository: GitRepository, ref: str) -> str:
    commit = repository.find(_local_name(ref))
    if commit is None:
        raise BadInput(f"{ref!r} names no commit. Give a branch, a tag or a full commit id.")
    return commit


def _local_name(ref: str) -> str:
    """Flat names cannot clash, as a branch `fix` does with a later `fix/typo`."""
    return f"refs/fetched/{_digest(ref)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@contextmanager
def _locked(path: Path, kind: int) -> Iterator[int]:
    """`flock` belongs to the open file, so it holds between threads too, and ends with a crash."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + FETCH_TIMEOUT_SECONDS
        while not _try_lock(descriptor, kind):
            if time.monotonic() > deadline:
                raise Unavailable("Another fetch of the repository is stuck. Try again later.")
            time.sleep(_LOCK_POLL_SECONDS)
        yield descriptor
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
