"""The one job function: review, store, post, and settle whatever went wrong."""

from datetime import timedelta

import structlog

from analyzers.ports import Cancelled
from retrieval.cache.disk import has_room
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.mirrors import MirrorBusy
from storage import outages
from storage.errands import add_errand
from storage.leases import Lease, LeaseLost, Wait
from storage.postings import is_preliminary
from storage.results import save_report
from storage.tables import Service, Status
from workers.github.errors import GitHubDown, Outdated, RateLimited
from workers.jobs.changes import open_change
from workers.jobs.heartbeat import Heartbeat
from workers.jobs.identity import locate_remote
from workers.jobs.masking import mask_secrets
from workers.jobs.outages import seconds_since, wait_for, wait_for_allowance
from workers.jobs.pull_review import Ending, PullReview
from workers.jobs.request import PullSource, RemoteSource, needs_github
from workers.jobs.resources import Resources
from workers.jobs.reviewing import GivingWay, Job

log = structlog.get_logger()


def run_job(lease: Lease, resources: Resources) -> None:
    """If the database fails it raises `DatabaseUnavailable`, and the lease is left to expire."""
    with (
        structlog.contextvars.bound_contextvars(review=lease.review_id),
        Heartbeat(lease, resources.settings.timing) as heartbeat,
    ):
        try:
            _Attempt(Job(lease, lease.load(), resources, heartbeat)).run()
        except (LeaseLost, Cancelled):
            log.info("review stopped", cause="it was superseded, purged, moved or taken over")


class _Attempt:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._lease = job.lease
        self._row = job.row
        self._settings = job.resources.settings
        self._pull: PullReview | None = None

    def run(self) -> None:
        row = self._row
        log.info(
            "review started", attempt=row.attempts, repository=row.repository, pull=row.pull_number
        )
        try:
            ending = self._review()
        except (LeaseLost, Cancelled):
            raise
        except Exception as error:  # noqa: BLE001 (every attempt must be settled)
            self._settle(error)
        else:
            self._conclude(ending)

    def _review(self) -> Ending:
        job, source = self._job, self._job.asked.source
        if isinstance(source, PullSource):
            self._pull = PullReview(job, source)
            self._require_allowed()
            return self._pull.run()
        self._require_allowed()
        if job.is_reviewed:
            return Ending("complete")
        if isinstance(source, RemoteSource):
            source = locate_remote(job, source)
        with open_change(source, self._settings, job.resources.mirrors) as change:
            job.note_served_by("github")
            report = job.review(job.prepare(change))
        save_report(self._lease, report)
        return Ending(report.status)

    def _require_allowed(self) -> None:
        if self._row.attempts > self._settings.timing.attempts:
            raise BadInput(
                f"Gave up after {self._row.attempts - 1} attempts. {self._row.error} Check that"
                " it has enough memory, then retry the review."
            )
        if not self._job.terms.served:
            raise BadInput(
                "The operator's policy does not serve this repository. Ask for it to be added to"
                " the file in REVMEND_POLICY."
            )

    def _conclude(self, ending: Ending) -> None:
        job = self._job
        if ending.status == "partial" and (wait := job.wait_for_the_model()):
            self._wait(wait, job.model_outages[0])
        else:
            self._finish(*ending)
        if job.calls.has_paid and not job.model_outages:
            self._resume("model")
        if needs_github(job.asked.source, self._settings.github):
            self._resume("github")

    def _settle(self, error: Exception) -> None:
        if isinstance(error, GivingWay):
            self._lease.hand_back(to_the_back=True)
            log.info("review requeued", cause="it gave way to others, after a long turn")
        elif isinstance(error, Outdated):
            # What was posted without the model stands.
            self._finish("partial" if self._job.is_posted_in_part else "superseded")
        elif not has_room(self._settings.data_dir):
            # Whatever the error says. No review is claimed until there is room.
            self._lease.hand_back()
            log.warning("review requeued", cause="the disk is full")
        elif isinstance(error, GitHubDown):
            self._wait_for_github(error)
        elif isinstance(error, MirrorBusy):
            self._wait_for_the_mirror(error)
        elif isinstance(error, Unavailable):
            self._retry(error)
        elif isinstance(error, BadInput):
            self._fail(str(error))
        else:
            log.error("review crashed", exc_info=error)
            self._fail(
                f"An internal error stopped the review: {type(error).__name__}: {error}."
                " The service's log has the traceback; please report it.",
                in_public=f"An internal error stopped review {self._row.id}.",
            )

    def _wait_for_github(self, error: GitHubDown) -> None:
        if isinstance(error, RateLimited):
            wait = wait_for_allowance(error.retry_after, self._row, self._settings.timing)
        else:
            wait = wait_for("github", self._row, self._settings.timing)
        if wait is None:
            self._fail(f"Gave up waiting for GitHub. {error}")
        else:
            self._wait(wait, self._describe(str(error)))

    def _wait_for_the_mirror(self, error: MirrorBusy) -> None:
        """A process that is paused in a fetch can hold it for ever."""
        timing, waited = self._settings.timing, seconds_since(self._row.started_at, self._row)
        if waited > timing.outage:
            self._retry(error)
            return
        delay = timing.pause_after(waited)
        self._lease.put_off(delay, str(error))
        log.info("review postponed", seconds=delay.total_seconds(), cause=str(error))

    def _wait(self, wait: Wait, cause: str) -> None:
        cause = mask_secrets(cause, self._settings.secrets)
        self._lease.wait(wait, cause)
        seconds = wait.delay.total_seconds()
        log.warning("review paused", waits_for=wait.service, seconds=seconds, cause=cause)
        if wait.is_outage:
            pause = self._settings.timing.pause_after(0)
            outages.hold_back(self._lease.database, wait.service, pause)

    def _resume(self, service: Service) -> None:
        if count := outages.resume(self._lease.database, service):
            log.info("reviews resumed", waited_for=service, reviews=count)

    def _retry(self, error: Unavailable) -> None:
        timing, attempts = self._settings.timing, self._row.attempts
        if attempts >= timing.attempts:
            self._fail(f"Gave up after {attempts} attempts. {error}")
            return
        seconds, cause = timing.backoff[attempts - 1], self._describe(str(error))
        self._lease.retry(timedelta(seconds=seconds), cause)
        log.warning("review postponed", seconds=seconds, cause=cause)

    def _fail(self, cause: str, in_public: str | None = None) -> None:
        try:
            if self._pull is not None:
                self._pull.post_failure(self._describe(in_public or cause))
        except LeaseLost:
            raise
        except Exception as error:  # noqa: BLE001 (the failure itself must still be stored)
            log.warning("failure not posted", cause=f"{type(error).__name__}: {error}")
        self._finish("failed", self._describe(cause))

    def _describe(self, cause: str) -> str:
        has_report = self._lease.load().report is not None
        is_unposted = self._pull and self._pull.posts and not self._job.is_posted_in_part
        if has_report and is_unposted and not is_preliminary(self._lease.database, self._row.id):
            cause = f"The report is stored, but was not posted. {cause}"
        return mask_secrets(cause, self._settings.secrets)

    def _finish(self, status: Status, error: str | None = None) -> None:
        with self._lease.finishing(status, error) as session:
            # An errand concludes the check run, and can do so after an outage too.
            if status in ("failed", "superseded") and self._pull and self._pull.posts:
                add_errand(session, self._pull.errand("announce"))
        if status == "failed":
            log.error("review finished", status=status, cause=error)
        else:
            log.info("review finished", status=status)
