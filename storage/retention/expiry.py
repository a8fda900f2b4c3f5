"""Deletes the code, prompts and replies of old reviews, and leaves their record."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import ColumnElement, case, delete, exists, select, update
from sqlalchemy.orm import Session, aliased

from analyzers.continuity import Tracked
from analyzers.report import Finding
from storage.bench_tables import is_live
from storage.dashboard.retry import drop_sealed_source
from storage.dashboard_tables import DiffFileRow, MergedPatchRow
from storage.database import Database, now
from storage.feedback_tables import ErrandRow, LearningRow
from storage.leases import pull_lock
from storage.model_calls import UnitResultRow
from storage.pull_tables import PullFindingRow, PullRow
from storage.repositories import holds_set_aside
from storage.tables import UNFINISHED, FindingRow, FixRow, ModelCallRow, ReviewRow

ABANDONED = timedelta(days=365)
"""A pull request with no review for this long counts as closed: that delivery may be lost."""
_REVIEWS_A_LOOK = 100
_EXPIRED_FINDING = "The text of this finding has expired."
_EXPIRED_ERROR = "The text of this error has expired."


def expire_reviews(database: Database, kept: timedelta) -> Iterator[str]:
    """Gives a review's id after each transaction, so that the caller can pause or stop."""
    with database.reading() as session:
        moment = now(session)
    cutoff = moment - kept
    is_old = (ReviewRow.finished_at < cutoff) & ~_has_work_left(ReviewRow) & is_live(ReviewRow.id)
    # A question about a finding is answered, and logged, after its review has ended.
    was_asked_since = exists().where(
        ModelCallRow.review_id == ReviewRow.id, ModelCallRow.created_at >= cutoff
    )
    has_old_prompts = ReviewRow.prompts_expired_at.is_(None) & is_old & ~was_asked_since
    has_old_content = ReviewRow.expired_at.is_(None) & is_old & ~_serves_its_pull(moment)
    yield from _expire_each(database, has_old_prompts, _expire_prompts)
    yield from _expire_each(database, has_old_content, _expire_content)


def _has_work_left(review: type[ReviewRow]) -> ColumnElement[bool]:
    return review.status.in_(UNFINISHED) | review.waits_for.is_not(None)


def _serves_its_pull(moment: datetime) -> ColumnElement[bool]:
    """Threads, commands and the gate all go back to the reports of a pull request."""
    other = aliased(ReviewRow)
    sibling = exists().where(
        other.repository == ReviewRow.repository, other.pull_number == ReviewRow.pull_number
    )
    is_open = exists().where(
        PullRow.repository == ReviewRow.repository,
        PullRow.number == ReviewRow.pull_number,
        PullRow.state == "open",
        # No delivery would ever tell that it was closed.
        ~holds_set_aside(PullRow.repository),
    )
    has_errand = exists().where(
        ErrandRow.status.in_(UNFINISHED),
        ErrandRow.repository == ReviewRow.repository,
        ErrandRow.pull_number == ReviewRow.pull_number,
    )
    is_attended = sibling.where(other.created_at > moment - ABANDONED)
    return (is_open & is_attended) | has_errand | sibling.where(_has_work_left(other))


def _expire_each(
    database: Database,
    is_due: ColumnElement[bool],
    expire: Callable[[Session, ReviewRow], None],
) -> Iterator[str]:
    due = select(ReviewRow.id, ReviewRow.repository, ReviewRow.pull_number).where(is_due)
    has_progressed = True
    while has_progressed:
        has_progressed = False
        with database.reading() as session:
            found = session.execute(due.limit(_REVIEWS_A_LOOK)).all()
        for review_id, repository, number in found:
            # Since the look, it may have been retried, reopened, or expired by another worker.
            still_due = select(ReviewRow).where(ReviewRow.id == review_id, is_due)
            lock = pull_lock(repository, number) if repository and number else None
            with database.writing(lock) as session:
                review = session.scalar(still_due.with_for_update(skip_locked=True, of=ReviewRow))
                if review is None:
                    continue
                expire(session, review)
            has_progressed = True
            yield review_id


def _expire_prompts(session: Session, review: ReviewRow) -> None:
    calls = update(ModelCallRow).where(ModelCallRow.review_id == review.id)
    # An error may quote the reply.
    error = case((ModelCallRow.error.is_not(None), _EXPIRED_ERROR))
    session.execute(calls.values(system="", prompt="", reply=None, error=error))
    review.prompts_expired_at = now(session)


def _expire_content(session: Session, review: ReviewRow) -> None:
    is_its_finding = FindingRow.review_id == review.id
    its_findings = select(FindingRow.id).where(is_its_finding)
    session.execute(delete(FixRow).where(FixRow.finding_id.in_(its_findings)))
    findings = update(FindingRow).where(is_its_finding)
    session.execute(findings.values(title=FindingRow.rule, explanation="", evidence=[]))
    for table in (DiffFileRow, MergedPatchRow, UnitResultRow):
        session.execute(delete(table).where(table.review_id == review.id))
    drop_sealed_source(review)
    review.request = {**review.request, "description": ""}
    review.report, review.expired_at = None, now(session)
    if review.pull_number is not None and _is_the_last_of_its_pull(session, review):
        _expire_pull(session, review)


def _is_the_last_of_its_pull(session: Session, review: ReviewRow) -> bool:
    other_with_content = exists().where(
        ReviewRow.repository == review.repository,
        ReviewRow.pull_number == review.pull_number,
        ReviewRow.id != review.id,
        ReviewRow.expired_at.is_(None),
        is_live(ReviewRow.id),
    )
    return not session.scalar(select(other_with_content))


def _expire_pull(session: Session, review: ReviewRow) -> None:
    """What is left lets a reopened pull request keep its comments and its dismissals."""
    pull = {"repository": review.repository, "pull_number": review.pull_number}
    for row in session.scalars(select(PullFindingRow).filter_by(**pull)):
        tracked = msgspec.convert(row.tracked, Tracked)
        row.tracked = msgspec.to_builtins(replace(tracked, finding=_identity(tracked.finding)))
    session.execute(update(LearningRow).filter_by(**pull).values(code=""))


def with_texts_of(known: Finding, expired: Finding) -> Finding:
    """Gives back the words by which a finding is recognised, if it has lost them."""
    if expired.explanation != _EXPIRED_FINDING:
        return expired
    return replace(expired, title=known.title, explanation=known.explanation, code=known.code)


def _identity(finding: Finding) -> Finding:
    """Made anew, so that a field that findings gain later is not kept by oversight."""
    return Finding(
        fingerprint=finding.fingerprint,
        path=finding.path,
        start_line=finding.start_line,
        end_line=finding.end_line,
        side=finding.side,
        category=finding.category,
        severity=finding.severity,
        confidence=finding.confidence,
        cwe=finding.cwe,
        rule=finding.rule,
        source=finding.source,
        placement=finding.placement,
        title=finding.rule,
        explanation=_EXPIRED_FINDING,
        suppression=finding.suppression and replace(finding.suppression, reason=""),
        commit=finding.commit,
    )
