"""Draws a pull request's page and check runs from what is stored. The caller has the turn."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from analyzers.continuity import Past
from analyzers.gate import Gate
from analyzers.render.json import report_from_json
from retrieval.lazy import cached_property
from storage.adoption import adopt_dismissals, has_posted
from storage.database import Database
from storage.postings import is_preliminary, note_concluded, unconcluded_reviews
from storage.pulls import (
    PullKey,
    findings_of,
    get_pull,
    note_comments,
    note_pull,
    past_of,
    pulls_at,
)
from storage.retention.expiry import with_texts_of
from storage.reviews import get_review
from storage.tables import UNFINISHED, ReviewRow
from storage.verdicts import Dismissal, dismissals_of
from workers.github.checks import Checks, CheckState
from workers.github.client import PullRequest
from workers.jobs.settings import JobSettings
from workers.publishing import conclusions
from workers.publishing.adoption import Shown, read_shown
from workers.publishing.page import Page
from workers.publishing.publisher import publish_comments, publish_failure, publish_summary, redraw
from workers.publishing.standing import Standing

_UNREVIEWED = "unreviewed"


def remember(database: Database, key: PullKey, pull: PullRequest) -> None:
    note_pull(database, key, "merged" if pull.merged else pull.state, pull.author, pull.head_sha)


class Adoption(NamedTuple):
    """What the page showed, and how that stood to the database."""

    shown: Shown
    stored_head: str | None
    is_ahead: bool
    """The summary is that of a review which the database does not have."""

    def pasts(
        self, stored: Past, gate: Gate | None, dismissals: Mapping[str, Dismissal]
    ) -> list[Past]:
        """The latest first. Another review may have been stored since the page was read.

        The page can be edited, so it has no say on a stored finding that blocks or is waived. Else
        it could settle the one, or hand the other's fingerprint and waiver to a new flaw.
        """
        waived = {fingerprint for fingerprint, each in dismissals.items() if each.waives}
        stored = self._with_expired_texts(stored, except_for=waived if gate else ())
        if not self.is_ahead or stored.head != self.stored_head:
            return [stored, *self.shown.pasts]
        guarded = waived | {
            each.finding.fingerprint
            for each in stored.findings
            if gate and each.state == "open" and gate.blocks(each.finding)
        }
        summary = self.shown.summary
        believed = (each for each in summary.findings if each.finding.fingerprint not in guarded)
        return [replace(summary, findings=tuple(believed)), stored, *self.shown.commented]

    def _with_expired_texts(self, stored: Past, except_for: Collection[str]) -> Past:
        """The page still has them, for a pull request that is reopened."""
        on_the_page = {
            each.finding.fingerprint: each.finding
            for past in self.shown.pasts
            for each in past.findings
            if each.finding.fingerprint not in except_for
        }
        findings = (
            replace(each, finding=with_texts_of(known, each.finding))
            if (known := on_the_page.get(each.finding.fingerprint))
            else each
            for each in stored.findings
        )
        return replace(stored, findings=tuple(findings))


class PullPage:
    def __init__(
        self,
        database: Database,
        settings: JobSettings,
        key: PullKey,
        pull: PullRequest,
        guard: Callable[[], None],
    ) -> None:
        self._database = database
        self._settings = settings
        self._key = key
        self._pull = pull
        self._guard = guard
        self._checks = Checks(pull.session, pull.address.repository, guard, self._is_lost)

    @cached_property
    def _page(self) -> Page:
        return Page(self._pull, self._guard)

    def adopt(self, review_id: str) -> Adoption:
        """Needs no turn. Stores the dismissals; the findings are for a review to carry on."""
        database, key = self._database, self._key
        shown = read_shown(self._page)
        findings = (each.finding for past in shown.pasts for each in past.findings)
        adopt_dismissals(database, key, review_id, findings, shown.dismissals)
        head, stored_head = shown.summary.head, past_of(database, key).head
        # What is stored of the present head stands, or an edit could freeze a check that passes.
        is_ahead = (
            head is not None
            and stored_head not in (head, self._pull.head_sha)
            and not has_posted(database, key, head)
        )
        return Adoption(shown, stored_head, is_ahead)

    def publish(self, review_id: str) -> None:
        """If a later review has been stored since this one, it is that which the page shows."""
        if (shown := self._shown(self._key)) is None:
            return
        standing = shown[1]
        posted = publish_comments(standing, self._page)
        note_comments(self._database, self._key, {each.fingerprint: each.id for each in posted})
        publish_summary(standing, self._page, posted)
        if not is_preliminary(self._database, review_id):
            state = conclusions.result(standing, self._pull)
            self.show_check(review_id, state)

    def publish_failure(self, cause: str) -> None:
        publish_failure(cause, self._page)

    def redraw(self) -> None:
        """A page that is ahead of the database is left as it is, until the next review."""
        review_id = get_pull(self._database, self._key).review_id
        if review_id is None or self.adopt(review_id).is_ahead:
            return
        if (shown := self._shown(self._key)) is None:
            return
        review, standing = shown
        redraw(standing, self._page)
        if review.status in ("complete", "partial") and review.head == self._pull.head_sha:
            self.show_check(review.id, conclusions.result(standing, self._pull))

    def show_check(self, review_id: str, state: CheckState) -> None:
        if state.passes and (number := self._blocked_twin()):
            state = conclusions.blocked_elsewhere(number)
        self._checks.show(self._pull.head_sha, review_id, state)
        if state.is_concluded:
            note_concluded(self._database, self._key, review_id)

    def show_unreviewed(self, state: CheckState) -> None:
        """For a head that has no review, and so no run of one."""
        self._checks.show(self._pull.head_sha, _UNREVIEWED, state, replacing=False)

    def show_progress(self) -> None:
        """The check runs of the reviews that wait, run, or ended without a result."""
        for review in unconcluded_reviews(self._database, self._key):
            head = review.head or self._pull.head_sha
            if review.status in UNFINISHED and head == self._pull.head_sha:
                is_queued = review.status == "queued"
                self.show_check(review.id, conclusions.QUEUED if is_queued else conclusions.RUNNING)
            elif review.status == "superseded":
                self._checks.show(head, review.id, conclusions.CANCELLED, replacing=False)
            elif review.status == "failed" and head == self._pull.head_sha:
                self.show_check(review.id, self._failure())
            elif review.status == "failed":
                self._checks.show(head, review.id, self._failure())
            if review.status not in UNFINISHED:
                note_concluded(self._database, self._key, review.id)

    def _is_lost(self, run_id: str) -> bool:
        return run_id != _UNREVIEWED and get_review(self._database, run_id) is None

    def _blocked_twin(self) -> int | None:
        """Else a second pull request, to a branch with no gate, would turn the first one green."""
        for number in pulls_at(self._database, self._key.repository, self._pull.head_sha):
            key = PullKey(self._key.repository, number)
            if key != self._key and get_pull(self._database, key).gate and not self._passes(key):
                return number
        return None

    def _passes(self, twin: PullKey) -> bool:
        if (shown := self._shown(twin)) is None:
            return False
        review, standing = shown
        has_result = review.head == self._pull.head_sha and not standing.awaits_model
        return has_result and conclusions.result(standing, self._pull).passes

    def _failure(self) -> CheckState:
        """If it failed before the config was read, there may be a gate."""
        stored = get_pull(self._database, self._key)
        if self._settings.terms_for(self._key.repository).mode == "advisory":
            return conclusions.failed(may_be_gated=False)
        return conclusions.failed(may_be_gated=stored.gate is not None or not stored.is_gate_known)

    def _shown(self, key: PullKey) -> tuple[ReviewRow, Standing] | None:
        database = self._database
        stored = get_pull(database, key)
        review = get_review(database, stored.review_id) if stored.review_id else None
        if review is None or review.report is None:
            return None
        public_url = self._settings.public_url
        return review, Standing(
            report=report_from_json(review.report),
            past=past_of(database, key),
            comments={
                each.finding.fingerprint: each.comment_id
                for each in findings_of(database, key)
                if each.comment_id
            },
            dismissals=dismissals_of(database, *key),
            gate=stored.gate,
            awaits_model=review.status in UNFINISHED and is_preliminary(database, review.id),
            paused=stored.paused,
            report_url=public_url and f"{public_url}/ui/reviews/{review.id}",
        )
