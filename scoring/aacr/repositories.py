"""Finds a record's repository through the `--repo-url` template, and gives its change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from retrieval.change.change import Change
from retrieval.change.from_git import change_from_git
from retrieval.errors import BadInput
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.mirrors import Mirrors, Remote
from retrieval.snapshots.remote import host_and_port
from scoring.aacr.records import Address


@dataclass(frozen=True)
class Repositories:
    template: str
    mirrors: Mirrors
    token_for: Callable[[str], str | None]
    """The token, if any, that may be sent to this URL."""

    def __post_init__(self) -> None:
        example = self.location(Address("owner", "name", 1))
        if "{" in example or "}" in example:
            raise BadInput("--repo-url knows only {owner} and {name}. Check its braces.")
        if "://" in example:
            host_and_port(example)

    def location(self, address: Address) -> str:
        """A URL, or an absolute path."""
        place = self.template.replace("{owner}", address.owner).replace("{name}", address.name)
        if place.startswith("file://"):
            place = unquote(place.removeprefix("file://"))
        return place if "://" in place else str(Path(place).expanduser().absolute())

    @contextmanager
    def open_change(self, address: Address, source: str, target: str) -> Iterator[Change]:
        """From the merge base to `target`. Both snapshots are commits, so nothing later shows."""
        location = self.location(address)
        if "://" in location:
            remote = Remote(location, self.token_for(location))
            with self.mirrors.fetch(remote, [source, target]) as fetched:
                yield _change(fetched.repository, source, target)
        else:
            with GitRepository.open(Path(location)) as repository:
                yield _change(repository, source, target)


def _change(repository: GitRepository, source: str, target: str) -> Change:
    change = change_from_git(repository, base=source, head=target)
    if change.base_commit == change.head_commit:
        raise BadInput(
            "`source_commit` already holds `target_commit`, so there is no change to review. "
            "Give a commit of the base branch from before the merge."
        )
    return change
