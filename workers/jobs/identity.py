"""Reads from GitHub for a review or an errand, and sees that it works on the right repository."""

from typing import NamedTuple

from retrieval.errors import Unavailable
from storage.database import Database
from storage.errands import Errand
from storage.leases import Lease, LeaseLost
from storage.pulls import PullKey
from storage.repositories import home_of, is_set_aside, note_name
from workers.github.address import PullAddress
from workers.github.client import GitHub, PullRequest
from workers.jobs.resources import Resources


class NameUnknown(Unavailable):
    """The delivery that tells of the repository's new name may still come."""


class Origin(NamedTuple):
    """What a delivery said, if one asked for the work."""

    installation_id: int | None
    repository_id: int | None


def require_name(key: PullKey) -> None:
    if is_set_aside(key.repository):
        raise NameUnknown(
            "Another repository has taken this one's name on GitHub. If this one still exists,"
            " review the pull request at its new address."
        )


def read_pull(work: Lease | Errand, github: GitHub, key: PullKey, origin: Origin) -> PullRequest:
    """Raises `LeaseLost` if the work has to start anew under another name."""
    require_name(key)
    owner, _, name = key.repository.partition("/")
    pull = github.pull_request(PullAddress(owner, name, key.number), origin.installation_id)
    home = pull.address.repository.lower()
    note_name(work.database, pull.repository_id, home)
    if origin.repository_id is not None and origin.repository_id != pull.repository_id:
        home = home_of(work.database, origin.repository_id, key.repository)
    if home != key.repository:
        work.hand_over(home)
        raise LeaseLost(f"{key.repository} is now {home}")
    return pull


def read_errands_pull(errand: Errand, resources: Resources, key: PullKey) -> PullRequest:
    origin = Origin(errand.installation_id, errand.repository_id)
    return read_pull(errand, resources.github, key, origin)


def follow_name(database: Database, github: GitHub, name: str) -> None:
    """Finds out which repository has the name now, or where the one that had it has gone."""
    if found := github.repository(name):
        note_name(database, found.id, found.full_name.lower())
