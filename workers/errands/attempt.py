"""One attempt at an errand: keeps its lease alive, runs it, and settles whatever went wrong."""

from datetime import timedelta

import structlog

from analyzers.ports import Cancelled
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.mirrors import MirrorBusy
from storage.errands import Errand
from storage.leases import LeaseLost
from storage.reviews import newest_review_id
from workers.errands.kinds import KINDS, OUTLASTING
from workers.github.errors import GitHubDown, RateLimited
from workers.jobs.heartbeat import Heartbeat
from workers.jobs.identity import NameUnknown
from workers.jobs.masking import mask_secrets
from workers.jobs.resources import Resources
from workers.jobs.settings import JobSettings

log = structlog.get_logger()


def run_errand(errand: Errand, resources: Resources) -> None:
    """If the database fails it raises `DatabaseUnavailable`, and the lease is left to expire."""
    with (
        structlog.contextvars.bound_contextvars(
            errand=errand.id,
            kind=errand.kind,
            repository=errand.repository,
            pull=errand.pull_number,
            review=newest_review_id(errand.database, errand.repository, errand.pull_number),
        ),
        Heartbeat(errand, resources.settings.timing),
    ):
        try:
            _attempt(errand, resources)
        except (LeaseLost, Cancelled):
            log.info("errand stopped", cause="it was purged, moved or given to another attempt")


def _attempt(errand: Errand, resources: Resources) -> None:
    settings = resources.settings
    if errand.attempt > settings.timing.attempts:
        _fail(errand, settings, "The processes that ran it were killed or stopped answering.")
        return
    try:
        if errand.kind not in KINDS:
            raise Unavailable(f"This worker knows no errand {errand.kind!r}. Upgrade it.")
        KINDS[errand.kind](errand, resources)
    except (LeaseLost, Cancelled):
        raise
    except Unavailable as error:
        (_wait if _is_patient(errand, settings, error) else _retry)(errand, settings, error)
    except BadInput as error:
        _fail(errand, settings, str(error))
    except Exception as error:
        log.exception("errand crashed")
        _fail(errand, settings, f"An internal error: {type(error).__name__}: {error}.")
    else:
        errand.finish()
        log.info("errand finished")


def _is_patient(errand: Errand, settings: JobSettings, error: Unavailable) -> bool:
    if isinstance(error, NameUnknown):
        return False
    if isinstance(error, MirrorBusy) and errand.age.total_seconds() <= settings.timing.outage:
        return True
    return isinstance(error, GitHubDown) or errand.kind in OUTLASTING


def _wait(errand: Errand, settings: JobSettings, error: Unavailable) -> None:
    timing, waited = settings.timing, errand.age.total_seconds()
    if waited > timing.outage and errand.kind not in OUTLASTING:
        _fail(errand, settings, f"Gave up waiting for GitHub. {error}")
        return
    delay = (
        timedelta(seconds=error.retry_after)
        if isinstance(error, RateLimited)
        else timing.pause_after(waited)
    )
    cause = mask_secrets(str(error), settings.secrets)
    errand.wait(delay, cause)
    log.warning("errand paused", seconds=delay.total_seconds(), cause=cause)


def _retry(errand: Errand, settings: JobSettings, error: Unavailable) -> None:
    if errand.attempt >= settings.timing.attempts:
        _fail(errand, settings, f"Gave up after {errand.attempt} attempts. {error}")
        return
    seconds = settings.timing.backoff[errand.attempt - 1]
    cause = mask_secrets(str(error), settings.secrets)
    errand.retry(timedelta(seconds=seconds), cause)
    log.warning("errand postponed", seconds=seconds, cause=cause)


def _fail(errand: Errand, settings: JobSettings, cause: str) -> None:
    cause = mask_secrets(cause, settings.secrets)
    errand.fail(cause)
    log.error("errand failed", cause=cause)
