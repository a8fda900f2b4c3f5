"""Sees that a review or an errand works on the right repository, whatever its name is by now."""

from contextlib import suppress
from typing import NamedTuple, NoReturn

import msgspec

from retrieval.errors import BadInput, Unavailable
from storage.database import Database
from storage.errands import Errand
from storage.leases import Lease, LeaseLost
from storage.pulls import PullKey
from storage.repositories import (
    StaleName,
    home_of,
    is_any_stored_as,
    is_set_aside,
    may_have_moved,
    names_of,
    note_name,
)
from storage.retention.purges import last_purged_at
from workers.github.address import PullAddress, web_url
from workers.github.client import GitHub, PullRequest
from workers.github.errors import Refused
from workers.github.shapes import KnownRepository
from workers.jobs.request import RemoteSource, is_on_github, repository_name
from workers.jobs.resources import Resources
from workers.jobs.reviewing import Job


class NameUnknown(Unavailable):
    """The delivery that tells of the repository's new name may still come."""


class Origin(NamedTuple):
    """What a delivery said, if one asked for the work."""

    installation_id: int | None
    repository_id: int | None


def require_name(name: str) -> None:
    if is_set_aside(name):
        raise NameUnknown(
            "Another repository has taken this one's name on GitHub. If this one still exists,"
            " ask for a review at its new address."
        )


def read_pull(work: Lease | Errand, github: GitHub, key: PullKey, origin: Origin) -> PullRequest:
    """Raises `LeaseLost` if the work has to start anew under another name."""
    require_name(key.repository)
    owner, _, name = key.repository.partition("/")
    last_move = last_purged_at(work.database)
    try:
        pull = github.pull_request(PullAddress(owner, name, key.number), *origin)
    except Refused as refusal:
        # With 422 GitHub refuses a token for a repository that has left the installation.
        if refusal.status in (404, 422) and origin.repository_id is not None:
            _leave_if_moved(work, github, key.repository, origin.repository_id)
        raise
    found = KnownRepository(id=pull.repository_id, full_name=pull.address.repository)
    try:
        note_name(work.database, found.id, found.full_name.lower(), last_move)
    except StaleName:
        _leave(work, key.repository)
    _leave_unless_at_home(work, key.repository, origin.repository_id, found)
    return pull


def read_errands_pull(errand: Errand, resources: Resources, key: PullKey) -> PullRequest:
    origin = Origin(errand.installation_id, errand.repository_id)
    return read_pull(errand, resources.github, key, origin)


def locate_remote(job: Job, source: RemoteSource) -> RemoteSource:
    """With its present URL. Like `read_pull`, it may raise `LeaseLost`."""
    settings, name = job.resources.settings.github, job.row.repository or ""
    if not is_on_github(source.url, settings):
        return source
    require_name(name)
    if may_have_moved(job.lease.database, name):
        # git may be let in where the API refuses.
        with suppress(BadInput):
            if found := follow_name(job.lease.database, job.resources.github, name):
                _leave_unless_at_home(job.lease, name, job.row.repository_id, found)
                job.lease.pin_repository(found.id)
    if name == repository_name(source.url, settings):
        return source
    return msgspec.structs.replace(source, url=f"{web_url(settings)}/{name}.git")


def follow_name(database: Database, github: GitHub, name: str) -> KnownRepository | None:
    """Finds out which repository has the name now, or where the one that had it has gone."""
    last_move = last_purged_at(database)
    if found := github.repository(name):
        note_name(database, found.id, found.full_name.lower(), last_move)
    return found


def _leave_unless_at_home(
    work: Lease | Errand, name: str, own_id: int | None, found: KnownRepository
) -> None:
    """`found` is what GitHub has under the name."""
    if own_id is not None and own_id != found.id:
        _leave(work, home_of(work.database, own_id, name))
    if found.full_name.lower() != name:
        _leave(work, found.full_name.lower())


def _leave_if_moved(work: Lease | Errand, github: GitHub, name: str, own_id: int) -> None:
    """The name's next holder may have no such pull request, or may not have the App."""
    follow_name(work.database, github, name)
    stored_as = names_of(work.database, [own_id])
    if name not in stored_as and (stored_as or is_any_stored_as(work.database, name)):
        _leave(work, home_of(work.database, own_id, name))


def _leave(work: Lease | Errand, home: str) -> NoReturn:
    """The work starts anew under that name, and this attempt does not count."""
    work.hand_over(home)
    raise LeaseLost(f"it starts anew under {home}")
