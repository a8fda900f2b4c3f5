"""Purges a repository, for a person or because the App has lost it."""

import time
from contextlib import suppress

import msgspec
import structlog

from retrieval.errors import BadInput, Unavailable
from storage.database import Database
from storage.errands import Errand
from storage.repositories import is_any_stored_as, is_set_aside, names_of
from storage.retention import purges
from storage.retention.purges import Holdings
from workers.github.client import GitHub
from workers.github.errors import Refused
from workers.github.repository_events import Removal
from workers.github.shapes import Numbered
from workers.jobs.identity import follow_name
from workers.jobs.resources import Resources
from workers.jobs.settings import JobSettings
from workers.retention.caches import cached_entries, clear_purged
from workers.retention.keeping import PAUSE_SECONDS

log = structlog.get_logger()

# In pauses of `Timing`: how long GitHub's API may lag behind its deliveries.
_LAG_PAUSES = 6


class UnknownRepository(BadInput):
    """Nothing was ever stored under the name."""


def require_known(database: Database, settings: JobSettings, repository: str) -> None:
    if not (purges.is_known(database, repository) or cached_entries({repository}, settings)):
        raise UnknownRepository(
            f"Nothing is stored of {repository[:300]!r}. Give OWNER/NAME, a URL or a folder, as"
            " the list of reviews shows it."
        )


def purge_repository(
    database: Database,
    settings: JobSettings,
    repository: str,
    actor: str | None = None,
    reason: str | None = None,
) -> tuple[Holdings, bool]:
    """Gives what there was, and whether all of it is gone from the database and this machine.

    If it is not, or if this is interrupted, the workers finish it.
    """
    holdings = purges.begin_purge(database, repository, actor, reason)
    log.info("repository purged", repository=repository, actor=actor, **vars(holdings))
    try:
        _delete_the_rest(database, repository)
        return holdings, repository not in clear_purged(database, settings)
    except (Unavailable, OSError) as error:
        log.warning("purge left to the workers", repository=repository, cause=str(error))
        return holdings, False


def finish_purge(errand: Errand, resources: Resources) -> None:
    """The errand of every purge, which mostly finds it done."""
    _delete_the_rest(errand.database, errand.payload["repository"])


def uninstall(errand: Errand, resources: Resources) -> None:
    """Deliveries come late, twice and out of order, so GitHub is asked about each repository."""
    removal = msgspec.convert(errand.payload, Removal)
    settled = set(removal.settled)
    _follow_names(errand, resources, removal)
    try:
        # Data may be moved to another name meanwhile.
        while left := _affected(errand, removal) - settled:
            for repository in sorted(left):
                if not _purge_if_lost(errand, resources, removal, repository):
                    settled.add(repository)
    except Unavailable:
        progress = msgspec.structs.replace(removal, settled=tuple(sorted(settled)))
        errand.remember(msgspec.to_builtins(progress))
        raise


def _follow_names(errand: Errand, resources: Resources, removal: Removal) -> None:
    """A repository may be stored under an earlier name, or its name may be another's by now."""
    if not removal.is_whole:
        for name in names_of(errand.database, removal.repository_ids).difference(removal.settled):
            if not is_set_aside(name):
                with suppress(BadInput):
                    follow_name(errand.database, resources.github, name)


def _affected(errand: Errand, removal: Removal) -> set[str]:
    stored = purges.stored_repositories(errand.database) & _named(errand.database, removal)
    # On a change from all repositories to some, none is named.
    if removal.is_whole or not removal.named:
        stored |= purges.repositories_through(errand.database, errand.installation_id or 0)
    return stored


def _named(database: Database, removal: Removal) -> set[str]:
    """The delivery's repositories as they are stored, but no namesake of theirs."""
    if not removal.repository_ids:
        return set(removal.named)
    without_id = {name for name in removal.named if not is_any_stored_as(database, name)}
    return names_of(database, removal.repository_ids) | without_id


def _purge_if_lost(errand: Errand, resources: Resources, removal: Removal, repository: str) -> bool:
    """True if nothing is left under the name."""
    if not _is_lost(errand, resources, removal, repository):
        log.info("repository not purged", repository=repository, cause="it is installed")
        return False
    reason = "The App was uninstalled." if removal.is_whole else "The App lost access."
    _, is_gone = purge_repository(errand.database, resources.settings, repository, reason=reason)
    return is_gone


def _delete_the_rest(database: Database, repository: str) -> None:
    for _ in purges.delete_purged_reviews(database, repository):
        time.sleep(PAUSE_SECONDS)
    database.empty_log()


def _is_lost(errand: Errand, resources: Resources, removal: Removal, repository: str) -> bool:
    if is_set_aside(repository):
        return _is_lost_by_the_delivery(errand, removal, repository)
    try:
        present = _installation_on(resources.github, repository)
    except BadInput as error:
        # As when the App itself was deleted.
        log.warning("installation not checked", repository=repository, cause=str(error))
        return _is_lost_by_the_delivery(errand, removal, repository)
    if present != errand.installation_id:
        return present is None
    may_lag = errand.age.total_seconds() < resources.settings.timing.pause * _LAG_PAUSES
    if may_lag and not removal.is_whole:
        raise Unavailable(f"GitHub's API still shows the App as installed on {repository}.")
    return removal.is_whole


def _is_lost_by_the_delivery(errand: Errand, removal: Removal, repository: str) -> bool:
    """For one about which GitHub cannot be asked. A later installation has a higher number."""
    latest = purges.last_installation_of(errand.database, repository) or 0
    # If the delivery names any, `_affected` holds no others.
    is_meant = removal.is_whole or bool(removal.named)
    return is_meant and latest <= (errand.installation_id or 0)


def _installation_on(github: GitHub, repository: str) -> int | None:
    """None if the App is not installed there. A suspended one still is."""
    session = github.app_session()
    if session is None:
        raise BadInput("No GitHub App is set up.")
    try:
        return session.read(f"/repos/{repository}/installation", Numbered).id
    except Refused as refusal:
        if refusal.status == 404:
            return None
        raise
