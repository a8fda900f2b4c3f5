"""Finds a labelled set's repositories through the `--repo-url` template."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from retrieval.change.change import Change
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.mirrors import Mirrors
from retrieval.snapshots.remote import Remote, host_and_port


@dataclass(frozen=True)
class Repositories:
    template: str
    mirrors: Mirrors
    token_for: Callable[[str], str | None]
    """The token, if any, that may be sent to this URL."""

    def __post_init__(self) -> None:
        example = self.location("owner/name")
        if "{" in example or "}" in example:
            raise BadInput("--repo-url knows only {owner} and {name}. Check its braces.")
        if "://" in example:
            host_and_port(example)

    def location(self, repository: str) -> str:
        """A URL, or an absolute path."""
        owner, _, name = repository.partition("/")
        place = self.template.replace("{owner}", owner).replace("{name}", name)
        if place.startswith("file://"):
            place = unquote(place.removeprefix("file://"))
        return place if "://" in place else str(Path(place).expanduser().absolute())

    @contextmanager
    def open(self, repository: str, commits: Sequence[str]) -> Iterator[GitRepository]:
        location = self.location(repository)
        if "://" in location:
            with self.mirrors.fetch(Remote(location, self.token_for(location)), commits) as fetched:
                yield fetched.repository
        else:
            with GitRepository.open(Path(location)) as local:
                yield local

    @contextmanager
    def open_change(self, repository: str, source: str, target: str) -> Iterator[Change]:
        """From the merge base to `target`. Both snapshots are commits, so nothing later shows."""
        with self.open(repository, [source, target]) as git:
            yield _change(git, source, target)


def _change(repository: GitRepository, source: str, target: str) -> Change:
    change = change_from_git(repository, base=source, head=target)
    if change.base_commit == change.head_commit:
        raise BadInput(
            "`source_commit` already holds `target_commit`, so there is no change to review. "
            "Give a commit of the base branch from before the merge."
        )
    return change
