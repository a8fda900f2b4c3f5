"""Streams the stored findings with the verdicts on them, in short transactions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, and_, exists, func, select, tuple_
from sqlalchemy.orm import Session, undefer

from analyzers.render.json import report_from_json
from analyzers.report import Finding
from storage.bench_tables import is_live
from storage.database import Database
from storage.feedback_tables import VerdictKind
from storage.paging import position_at
from storage.tables import UNFINISHED, FindingRow, ReviewRow
from storage.verdicts import verdicts_in_force

_REVIEWS_A_PAGE = 20


@dataclass(frozen=True, kw_only=True)
class Selection:
    repositories: tuple[str, ...] = ()
    """Empty for all."""
    since: datetime | None = None
    until: datetime | None = None
    """Both ends are included."""


@dataclass(frozen=True, kw_only=True)
class JudgedFinding:
    finding: Finding
    review_id: str
    repository: str | None
    created_at: datetime
    verdicts: dict[VerdictKind, str]
    """Those that hold now, each with the reason that was given, if any."""


def judged_findings(database: Database, selection: Selection) -> Iterator[JudgedFinding]:
    """The oldest first. A pull request's finding comes once, from the last review that holds it."""
    chosen = _chosen(selection)
    first_page = (
        select(ReviewRow)
        .where(chosen, _has_findings(), ReviewRow.expired_at.is_(None))
        .options(undefer(ReviewRow.report))
        .order_by(ReviewRow.created_at, ReviewRow.id)
        .limit(_REVIEWS_A_PAGE)
    )
    page = first_page
    while True:
        with database.reading() as session:
            reviews = session.scalars(page).all()
            findings = [each for review in reviews for each in _judged(session, review, chosen)]
        if not reviews:
            return
        yield from findings
        page = first_page.where(_later_than(reviews[-1]))


def count_expired(database: Database, selection: Selection) -> int:
    """The reviews whose findings are left out, since their code is gone."""
    is_expired = ReviewRow.expired_at.is_not(None) & _has_findings()
    with database.reading() as session:
        return session.scalars(select(func.count()).where(_chosen(selection), is_expired)).one()


def _has_findings() -> ColumnElement[bool]:
    return exists().where(FindingRow.review_id == ReviewRow.id)


def _chosen(selection: Selection) -> ColumnElement[bool]:
    conditions = [is_live(ReviewRow.id), ReviewRow.status.not_in(UNFINISHED)]
    if selection.repositories:
        conditions.append(ReviewRow.repository.in_(selection.repositories))
    if selection.since:
        conditions.append(ReviewRow.created_at >= selection.since)
    if selection.until:
        conditions.append(ReviewRow.created_at <= selection.until)
    return and_(*conditions)


def _later_than(review: ReviewRow) -> ColumnElement[bool]:
    position = position_at(review.created_at, review.id)
    return tuple_(ReviewRow.created_at, ReviewRow.id) > position


def _judged(
    session: Session, review: ReviewRow, chosen: ColumnElement[bool]
) -> Iterator[JudgedFinding]:
    if review.report is None:
        return
    repeated = _repeated_later(session, review, chosen)
    verdicts = verdicts_in_force(session, review)
    for finding in report_from_json(review.report).findings:
        if finding.fingerprint not in repeated:
            own = [row for row in verdicts if row.fingerprint == finding.fingerprint]
            yield JudgedFinding(
                finding=finding,
                review_id=review.id,
                repository=review.repository,
                created_at=review.created_at,
                verdicts={row.kind: row.reason or "" for row in own},
            )


def _repeated_later(session: Session, review: ReviewRow, chosen: ColumnElement[bool]) -> set[str]:
    if review.pull_number is None:
        return set()
    later = (
        select(FindingRow.fingerprint)
        .join(ReviewRow)
        .where(chosen, _later_than(review))
        .where(ReviewRow.repository == review.repository)
        .where(ReviewRow.pull_number == review.pull_number)
    )
    return set(session.scalars(later))
