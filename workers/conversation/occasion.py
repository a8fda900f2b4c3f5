"""The pull request that an errand is about: what is stored of it, and what GitHub says."""

from dataclasses import replace

from retrieval.errors import Unavailable
from retrieval.lazy import cached_property
from storage.errands import Errand
from storage.findings import LoggedFinding, findings_in_review, history_in_pull
from storage.postings import unconcluded_reviews
from storage.pulls import Pull, PullKey, finding_at, findings_of, get_pull
from storage.reviews import get_review
from storage.tables import UNFINISHED
from storage.verdicts import dismissals_of
from workers.github.client import PullRequest
from workers.jobs.identity import read_errands_pull
from workers.jobs.resources import Resources
from workers.publishing.standing import restored


class Occasion:
    """GitHub is asked only when something needs it, and then once."""

    def __init__(self, errand: Errand, resources: Resources) -> None:
        self.errand = errand
        self.resources = resources
        self.database = errand.database
        self.key = PullKey(errand.repository, errand.pull_number or 0)
        self.terms = resources.settings.terms_for(errand.repository)
        self._writers: dict[str, bool] = {}

    @property
    def is_attended(self) -> bool:
        """Whether revmend appears on it. The policy may have changed since the delivery."""
        return self.resources.github.is_app and self.terms.served and self.terms.mode != "shadow"

    @cached_property
    def pull(self) -> PullRequest:
        return read_errands_pull(self.errand, self.resources, self.key)

    @cached_property
    def stored(self) -> Pull:
        return get_pull(self.database, self.key)

    @cached_property
    def reported(self) -> list[LoggedFinding]:
        """The findings of the review that the summary shows, the most important first."""
        review_id = self.stored.review_id
        return self._restored(findings_in_review(self.database, review_id)) if review_id else []

    def is_head_reviewed(self) -> bool:
        """A review that has expired does not count: it would seem to have found nothing."""
        review_id = self.stored.review_id
        review = get_review(self.database, review_id) if review_id else None
        return review is not None and not review.expired_at and review.head == self.pull.head_sha

    def await_reviews(self) -> None:
        """Has the errand tried again while one is under way or due, if it has attempts left."""
        is_under_way = any(
            review.status in UNFINISHED for review in unconcluded_reviews(self.database, self.key)
        )
        # The delivery of the latest push may not have come again yet.
        is_due = self.pull.state == "open" and not (self.stored.paused or self.is_head_reviewed())
        may_wait = self.errand.attempt < self.resources.settings.timing.attempts
        if may_wait and (is_under_way or is_due):
            raise Unavailable("The pull request's review has not finished.")

    def standing(self) -> list[LoggedFinding]:
        """The reported findings that are neither dismissed nor suppressed."""
        dismissed = dismissals_of(self.database, *self.key)
        return [
            each
            for each in self.reported
            if each.finding.gates and each.finding.fingerprint not in dismissed
        ]

    def finding_of_thread(self, thread: int | None) -> LoggedFinding | None:
        posted = finding_at(self.database, self.key, thread) if thread else None
        if posted is None:
            return None
        latest = next(history_in_pull(self.database, *self.key, posted.finding.fingerprint), None)
        return self._restored([latest])[0] if latest else None

    def is_author(self, login: str) -> bool:
        return login.lower() == self.pull.author.lower()

    def is_maintainer(self, login: str) -> bool:
        """Whether they have write permission."""
        if login not in self._writers:
            self._writers[login] = self.pull.may_write(login)
        return self._writers[login]

    def is_outsider(self, login: str) -> bool:
        return not (self.is_author(login) or self.is_maintainer(login))

    def queue(self, kind: str) -> None:
        """Another errand about this pull request."""
        self.errand.queue_sequel(kind, self.key.number)

    def _restored(self, logged: list[LoggedFinding]) -> list[LoggedFinding]:
        findings = restored(
            (each.finding for each in logged),
            findings_of(self.database, self.key),
            dismissals_of(self.database, *self.key),
        )
        return [replace(each, finding=now) for each, now in zip(logged, findings, strict=True)]
