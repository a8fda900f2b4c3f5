"""The review of a pull request's head: whether it is wanted, what it carries over, and posting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

import structlog

from analyzers.continuity import Manners, follow
from analyzers.gate import gate_of
from analyzers.report import Report
from analyzers.request import ReviewRequest
from analyzers.review.ranking import bar_of
from analyzers.security.secrets.masking import mask_text
from retrieval.errors import Unavailable
from storage.database import DatabaseUnavailable
from storage.errands import NewErrand, queue_errand
from storage.pulls import PullKey, get_pull, note_comments, note_gate, past_of, save_step
from storage.results import save_report
from storage.tables import Status
from storage.verdicts import dismissals_of
from workers.conversation.outcomes import note_addressed
from workers.github.checkout import open_pull
from workers.github.client import PullRequest
from workers.github.errors import HeadMoved, Outdated
from workers.jobs.admission import Skip, skip_of
from workers.jobs.identity import Origin, read_pull, require_name
from workers.jobs.preview import delayed
from workers.jobs.pull_page import Adoption, PullPage, remember
from workers.jobs.request import PullSource
from workers.jobs.reviewing import Job
from workers.publishing.standing import with_dismissals

log = structlog.get_logger()

TURN_POLL_SECONDS = 0.2
LONGEST_WAIT_FOR_A_TURN = 600


class Ending(NamedTuple):
    status: Status
    reason: str | None = None


class PullReview:
    def __init__(self, job: Job, source: PullSource) -> None:
        self._job = job
        self._source = source
        self._database = job.lease.database
        self._settings = job.resources.settings
        # Not the name in the request, which the repository may have given up since.
        self._key = PullKey(job.row.repository or "", source.address.number)
        require_name(self._key.repository)
        self._origin = Origin(job.row.installation_id, job.row.repository_id)
        self._head = job.row.head
        self.posts = source.post and job.terms.served and job.terms.mode != "shadow"

    def run(self) -> Ending:
        job, pull = self._job, self._current_pull()
        if self._source.automatic and pull.state == "closed":
            raise Outdated("The pull request is closed.")
        if job.is_reviewed:
            if self.posts:
                self._page(pull).adopt(job.row.id)
            self._publish(pull)
            return Ending("complete")
        self._show_progress(pull)
        with open_pull(pull, job.resources.mirrors) as (change, base_tip):
            job.note_served_by("github")
            request = job.prepare(change, pull.title, pull.body, base_tip)
            if skip := self._admit(pull, request):
                self._show_skipped(pull, skip)
                return Ending("skipped", skip.reason)
            status = self._review(pull, request)
        self._publish(pull)
        return Ending(status)

    def post_failure(self, cause: str) -> None:
        if self.posts:
            self._take_turn(self._current_pull()).publish_failure(cause)

    def errand(self, kind: str, **payload: str) -> NewErrand:
        return NewErrand(
            kind=kind,
            repository=self._key.repository,
            repository_id=self._origin.repository_id,
            pull_number=self._key.number,
            installation_id=self._job.row.installation_id,
            payload=payload,
        )

    def _current_pull(self) -> PullRequest:
        """GitHub says which head is current, since deliveries come late and out of order."""
        job = self._job
        pull = read_pull(job.lease, job.resources.github, self._key, self._origin)
        self._origin = self._origin._replace(repository_id=pull.repository_id)
        if self._head is not None and self._head != pull.head_sha:
            raise self._mismatch(self._head, pull)
        self._head = pull.head_sha
        title = mask_text(job.asked.title or pull.title)
        for outdated in job.lease.pin_head(pull.repository_id, pull.head_sha, title):
            log.info("review finished", review=outdated, status="superseded")
        if self.posts:
            remember(self._database, self._key, pull)
        return pull

    def _mismatch(self, delivered: str, pull: PullRequest) -> Unavailable:
        """Either the delivery is late, or the API has not caught up with it."""
        source, row = self._source, self._job.row
        is_behind = source.pushed_over == pull.head_sha or "" < pull.updated_at < source.updated_at
        if is_behind and row.attempts < self._settings.timing.attempts:
            return Unavailable(f"GitHub's API does not show the commit {delivered[:7]} yet.")
        if source.automatic and row.report is None:
            queue_errand(self._database, self.errand("await_head", head=delivered))
        return HeadMoved(delivered, pull.head_sha)

    def _admit(self, pull: PullRequest, request: ReviewRequest) -> Skip | None:
        if self.posts:
            note_gate(self._database, self._key, gate_of(request.config, self._job.terms))
        if not self._source.automatic:
            return None
        return skip_of(pull, request.config, get_pull(self._database, self._key).paused)

    def _review(self, pull: PullRequest, request: ReviewRequest) -> Status:
        if not self.posts:
            report = self._job.review(request)
            save_report(self._job.lease, report)
            return report.status
        adoption = self._page(pull).adopt(self._job.row.id)
        post_early = partial(self._preview, pull, request, adoption)
        with delayed(post_early, self._settings.timing.preview) as preview:
            # An earlier attempt may have posted more than the static results.
            report = self._job.review(request, None if self._job.is_posted_in_part else preview)
        self._take_turn(pull)
        # If GitHub is down, the report is still worth storing.
        with _despite_an_outage():
            pull.confirm_head()
        self._store(report, request, adoption, preliminary=False)
        return report.status

    def _preview(
        self, pull: PullRequest, request: ReviewRequest, adoption: Adoption, report: Report
    ) -> None:
        with self._short_turn(pull) as page:
            pull.confirm_head()
            self._store(report, request, adoption, preliminary=True)
            page.publish(self._job.row.id)

    def _store(
        self, report: Report, request: ReviewRequest, adoption: Adoption, *, preliminary: bool
    ) -> None:
        """Needs the turn, so that no other review builds on the same past."""
        database, key, change = self._database, self._key, request.change
        before, dismissals = past_of(database, key), dismissals_of(database, *key)
        manners = Manners(
            bar=bar_of(request),
            dismissed=dismissals,
            deferred_rules={each.rule for each in request.memory.learnings if preliminary},
            afresh=self._source.full,
            policy=request.policy,
        )
        pasts = adoption.pasts(before, get_pull(database, key).gate, dismissals)
        report, after = follow(report, change, pasts, manners)
        were_open = {each.finding.fingerprint for each in before.findings if each.state == "open"}
        for each in after.findings:
            if each.state == "addressed" and each.finding.fingerprint in were_open:
                note_addressed(database, *key, each.finding.fingerprint, change.head)
        save_step(self._job.lease, key, with_dismissals(report, dismissals), after, preliminary)
        note_comments(database, key, adoption.shown.comments)

    def _publish(self, pull: PullRequest) -> None:
        """The turn is kept until the review ends."""
        if self.posts:
            page = self._take_turn(pull)
            pull.confirm_head()
            page.publish(self._job.row.id)

    def _show_progress(self, pull: PullRequest) -> None:
        if self.posts:
            with self._short_turn(pull) as page, _despite_an_outage():
                page.show_progress()
                return
            # The check runs of the reviews that this one has superseded must still be concluded.
            queue_errand(self._database, self.errand("announce"))

    def _show_skipped(self, pull: PullRequest, skip: Skip) -> None:
        if self.posts:
            page = self._take_turn(pull)
            page.redraw()
            page.show_check(self._job.row.id, skip.check)

    def _take_turn(self, pull: PullRequest) -> PullPage:
        """Two that wrote at once would each miss the other's comments."""
        lease = self._job.lease
        deadline = time.monotonic() + LONGEST_WAIT_FOR_A_TURN
        while not lease.begin_posting():
            require_patience(deadline)
            time.sleep(TURN_POLL_SECONDS)
        return self._page(pull)

    def _page(self, pull: PullRequest) -> PullPage:
        return PullPage(self._database, self._settings, self._key, pull, self._job.lease.renew)

    @contextmanager
    def _short_turn(self, pull: PullRequest) -> Iterator[PullPage]:
        page = self._take_turn(pull)
        try:
            yield page
        finally:
            with suppress(DatabaseUnavailable):
                self._job.lease.end_posting()


def require_patience(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise Unavailable("Another job has been writing to the pull request for too long.")


@contextmanager
def _despite_an_outage() -> Iterator[None]:
    try:
        yield
    except (Outdated, DatabaseUnavailable):
        raise
    except Unavailable as error:
        log.warning("GitHub unavailable", cause=str(error))
