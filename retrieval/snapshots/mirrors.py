"""Bare mirrors of remote repositories, shared by threads and processes."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from retrieval.cache.disk import DEFAULT_CACHE_BYTES, GIGABYTE, bytes_under
from retrieval.cache.locks import Busy, in_use, locked
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.mirror import FETCH_TIMEOUT_SECONDS, FETCHED_REFS, Mirror
from retrieval.snapshots.remote import Remote, check_ref, host_and_port
from retrieval.snapshots.runner import Finished, Git

# Asked only for commits that it has, git would not call the server, and a caller without access
# could read what another caller fetched. A pattern, though it matches nothing, makes it call.
_ACCESS_CHECK = "+refs/revmend/access-check/*:refs/access-check/*"
# After one of these, checking the whole mirror would be time lost.
_NOT_THE_MIRROR = re.compile(
    r"unable to access|RPC failed|remote ref|not our ref|unadvertised|Authentication failed"
    r"|could not read (Username|Password)|repository '.*' not found|No space left"
)


class MirrorBusy(Unavailable):
    """Another fetch, or housekeeping, held the mirror for the whole wait."""


class TooLarge(BadInput):
    """The repository, with what was asked for, does not fit in the cache."""


class Fetched(NamedTuple):
    repository: GitRepository
    commits: tuple[str, ...]


class Mirrors:
    def __init__(
        self,
        folder: Path,
        most_bytes: int = DEFAULT_CACHE_BYTES,
        *,
        patience: float = FETCH_TIMEOUT_SECONDS,
    ) -> None:
        """`most_bytes` is the cap of the whole cache, which no one repository may pass.

        `patience` is the seconds to wait for another's fetch, before raising `MirrorBusy`.
        """
        self._patience = patience
        self._folder = folder.absolute()
        self._most_bytes = most_bytes

    @contextmanager
    def fetch(self, remote: Remote, refs: Sequence[str]) -> Iterator[Fetched]:
        """Fetches branches, tags, full ref names or commit ids, and gives their commits."""
        host_and_port(remote.url)
        for ref in refs:
            check_ref(ref)
        mirror = Mirror(self._folder / f"{_digest(remote.url.rstrip('/'))}.git")
        with ExitStack() as held:
            try:
                held.enter_context(in_use(mirror.use_lock, self._patience))
                with locked(mirror.fetch_lock, seconds=self._patience) as lock:
                    self._update(mirror, mirror.git(lock), remote, refs)
                    repository = held.enter_context(GitRepository.open(mirror.folder))
                    held.enter_context(_watching_for_damage(mirror, repository))
                    commits = tuple(_fetched_commit(repository, ref) for ref in refs)
            except Busy:
                raise MirrorBusy(
                    "Another fetch of the repository has not ended yet. Try again later."
                ) from None
            except OSError as error:
                raise Unavailable(
                    f"The mirrors in {self._folder} cannot be written ({error.strerror}). "
                    "Check the folder's permissions and free space."
                ) from error
            yield Fetched(repository, commits)

    def _update(self, mirror: Mirror, git: Git, remote: Remote, refs: Sequence[str]) -> None:
        mirror.prepare(git)
        finished = self._fetch(mirror, git, remote, refs)
        if _shows_damage(finished, mirror):
            mirror.create(git)
            finished = self._fetch(mirror, git, remote, refs)
        is_sha256 = "mismatched algorithms" in finished.errors
        if is_sha256 and not git.output("for-each-ref", "--count=1"):
            mirror.create(git, "sha256")
            finished = self._fetch(mirror, git, remote, refs)
        if finished.status != 0:
            mirror.remove_leftovers()
            raise remote.explain(finished)

    def _fetch(self, mirror: Mirror, git: Git, remote: Remote, refs: Sequence[str]) -> Finished:
        def check_size() -> None:
            if bytes_under(mirror.folder / "objects") > self._most_bytes:
                raise TooLarge(
                    f"{remote.url} is larger than the {self._most_bytes / GIGABYTE:g} GB that the"
                    " cache may hold. Raise REVMEND_CACHE_GB."
                )

        mirror.note_url(remote.url)
        try:
            finished = remote.reached_by(git).run(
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
                watch=check_size,
            )
        except (BadInput, Unavailable):
            mirror.remove_leftovers()
            raise
        check_size()
        return finished


def _shows_damage(fetch: Finished, mirror: Mirror) -> bool:
    complained = fetch.status != 0 or re.search(r"(?m)^(error|fatal):", fetch.errors)
    return bool(complained) and not _NOT_THE_MIRROR.search(fetch.errors) and not mirror.is_whole()


@contextmanager
def _watching_for_damage(mirror: Mirror, repository: GitRepository) -> Iterator[None]:
    """A fetch reads few of the old objects, so it is often a reader who meets the damage."""
    try:
        yield
    except Exception as error:
        if _condemn_if_damaged(mirror, repository) and isinstance(error, BadInput):
            raise Unavailable(
                "The mirror of the repository was damaged, and will be fetched anew. Try again."
            ) from error
        raise
    _condemn_if_damaged(mirror, repository)


def _condemn_if_damaged(mirror: Mirror, repository: GitRepository) -> bool:
    is_damaged = repository.has_faltered and not mirror.is_whole()
    if is_damaged:
        mirror.condemn()
    return is_damaged


def _fetched_commit(repository: GitRepository, ref: str) -> str:
    commit = repository.find(_local_name(ref))
    if commit is None:
        raise BadInput(f"{ref!r} names no commit. Give a branch, a tag or a full commit id.")
    # Housekeeping goes by this time, and git does not write a ref that has not moved.
    with suppress(OSError):
        os.utime(repository.git_dir / _local_name(ref))
    return commit


def _local_name(ref: str) -> str:
    """Flat names cannot clash, as a branch `fix` does with a later `fix/typo`."""
    return f"{FETCHED_REFS}/{_digest(ref)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
