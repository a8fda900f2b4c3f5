"""Fetches a pull request with git, and gives the change that GitHub shows for it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from retrieval.change.change import Change
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.mirrors import Fetched, Mirrors, TooLarge
from retrieval.snapshots.remote import Remote, RemoteDown
from retrieval.snapshots.snapshot import Snapshot
from workers.github.client import PullRequest
from workers.github.errors import GitHubDown


class _Base(NamedTuple):
    """Where the base branch may be found: at a ref, or at that commit's first parent."""

    ref: str
    first_parent: bool = False


class Checkout(NamedTuple):
    change: Change
    base_tip: Snapshot
    """The base branch as it is now. Unlike the merge base, the author cannot choose it."""


@contextmanager
def open_pull(pull: PullRequest, mirrors: Mirrors) -> Iterator[Checkout]:
    """From the merge base to `pull.head_sha`, even if the pull request has moved on since."""
    remote = Remote(pull.clone_url, pull.session.token())
    with ExitStack() as held:
        fetched: dict[str, Fetched] = {}

        def fetch_together(*refs: str) -> None:
            with from_github():
                repository, commits = held.enter_context(mirrors.fetch(remote, refs))
            for ref, commit in zip(refs, commits, strict=True):
                fetched[ref] = Fetched(repository, (commit,))

        def fetch(ref: str) -> Fetched:
            if ref not in fetched:
                fetch_together(ref)
            return fetched[ref]

        # These two nearly always suffice, and then one round trip does.
        with _unless_missing():
            fetch_together(_pull_ref(pull), _base_candidates(pull)[0].ref)
        _fetch_head(pull, fetch)
        repository, base = _fetch_base(pull, fetch)
        change = change_from_git(repository, base=base, head=pull.head_sha)
        is_up_to_date = change.base_commit == base
        yield Checkout(change, change.base if is_up_to_date else CommitSnapshot(repository, base))


@contextmanager
def from_github() -> Iterator[None]:
    """Around a fetch: git's side of GitHub has outages too."""
    try:
        yield
    except RemoteDown as error:
        raise GitHubDown(str(error)) from error


@contextmanager
def _unless_missing() -> Iterator[None]:
    """Another ref may lead to the commit, but to no smaller one."""
    try:
        yield
    except TooLarge:
        raise
    except BadInput:
        pass


def _pull_ref(pull: PullRequest) -> str:
    return f"refs/pull/{pull.address.number}/head"


def _fetch_head(pull: PullRequest, fetch: Callable[[str], Fetched]) -> None:
    """The base repository has the pull ref even when the branch is in a fork, or is deleted."""
    # The pull ref follows a push with some delay, and may since have been forced elsewhere.
    for ref in (_pull_ref(pull), pull.head_sha):
        with _unless_missing():
            if fetch(ref).repository.find(pull.head_sha):
                return
    # If it is access that is lacking, this says so.
    fetch("HEAD")
    pull.confirm_head()
    raise Unavailable(
        f"GitHub does not serve the commit {pull.head_sha[:7]} of {pull.address} yet. "
        "Try again in a minute."
    )


def _fetch_base(pull: PullRequest, fetch: Callable[[str], Fetched]) -> tuple[GitRepository, str]:
    """The latest known commit of the base branch that does not hold the head yet.

    `base_sha` comes last. It can be older than commits that the author has merged in from the
    base, and those would then pass for the author's own.
    """
    for base in _base_candidates(pull):
        with _unless_missing():
            repository, (tip,) = fetch(base.ref)
            commit = repository.resolve(f"{tip}^") if base.first_parent else tip
            if repository.merge_base(commit, pull.head_sha) != pull.head_sha:
                return repository, commit
    return fetch(pull.base_sha).repository, pull.base_sha


def _base_candidates(pull: PullRequest) -> list[_Base]:
    branch = _Base(f"refs/heads/{pull.base_ref}")
    # After a fast-forward, the "merge" is the head, whose parent belongs to the pull request.
    if pull.merge_sha is None or pull.merge_sha == pull.head_sha:
        return [branch]
    before_merge = _Base(pull.merge_sha, first_parent=True)
    return [branch, before_merge] if pull.state == "open" else [before_merge, branch]
