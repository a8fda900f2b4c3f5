"""The list of reviews, with the number of findings in each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, exists, func, select, tuple_
from sqlalchemy.orm import Session

from analyzers.report import SEVERITIES, Severity
from retrieval.errors import BadInput
from storage.bench_tables import is_live
from storage.database import Database
from storage.outages import is_paused
from storage.paging import position_at
from storage.scope import Scope
from storage.tables import FindingRow, ReviewRow, Status


@dataclass(frozen=True, kw_only=True)
class ReviewFilter:
    scope: Scope
    repository: str | None = None
    status: Status | Literal["paused"] | None = None
    severity: Severity | None = None
    """Some finding is at least this severe."""


@dataclass(frozen=True, kw_only=True)
class Listing:
    reviews: Sequence[ReviewRow]
    """The newest first."""
    findings: dict[str, dict[str, int]]
    """By review and severity."""
    unread: set[str]
    """The complete reviews that skipped every file."""
    has_newer: bool
    has_older: bool


def page_of_reviews(
    database: Database, chosen: ReviewFilter, size: int, before: str = "", after: str = ""
) -> Listing:
    """The reviews next to the one that `before` or `after` names, or else the newest."""
    query = select(ReviewRow).where(*_conditions(chosen)).limit(size + 1)
    order = (ReviewRow.created_at, ReviewRow.id)
    with database.reading() as session:
        if after:
            later = tuple_(*order) > _position(session, chosen.scope, after)
            found = session.scalars(query.where(later).order_by(*order)).all()
            reviews, has_newer, has_older = found[:size][::-1], len(found) > size, True
        else:
            if before:
                query = query.where(tuple_(*order) < _position(session, chosen.scope, before))
            found = session.scalars(query.order_by(*(column.desc() for column in order))).all()
            reviews, has_newer, has_older = found[:size], bool(before), len(found) > size
        findings = _count_findings(session, [review.id for review in reviews])
        clean = [one.id for one in reviews if one.status == "complete" and one.id not in findings]
        unread = _unread(session, clean)
    return Listing(
        reviews=reviews, findings=findings, unread=unread, has_newer=has_newer, has_older=has_older
    )


def reviewed_repositories(database: Database, scope: Scope) -> list[str]:
    names = select(ReviewRow.repository).where(scope.admits(ReviewRow.repository)).distinct()
    named = names.subquery()
    has_review = exists().where(ReviewRow.repository == named.c.repository, is_live(ReviewRow.id))
    # As a scalar subquery it stops at the first review, where a join would read them all.
    with database.reading() as session:
        found = session.execute(select(named.c.repository, has_review))
        return sorted(name for name, is_reviewed in found if is_reviewed)


def _conditions(chosen: ReviewFilter) -> list[ColumnElement[bool]]:
    conditions = [chosen.scope.admits(ReviewRow.repository), is_live(ReviewRow.id)]
    if chosen.repository is not None:
        conditions.append(ReviewRow.repository == chosen.repository)
    if chosen.status == "paused":
        conditions.append(is_paused())
    elif chosen.status is not None:
        conditions.append(ReviewRow.status == chosen.status)
    if chosen.status in ("queued", "partial"):
        # The list calls the others paused.
        conditions.append(ReviewRow.waits_for.is_(None))
    if chosen.severity is not None:
        severe = FindingRow.severity.in_(SEVERITIES[: SEVERITIES.index(chosen.severity) + 1])
        conditions.append(exists().where(FindingRow.review_id == ReviewRow.id, severe))
    return conditions


def _position(session: Session, scope: Scope, review_id: str) -> ColumnElement[tuple[object, ...]]:
    review = session.get(ReviewRow, review_id)
    if review is None or not scope.includes(review.repository):
        raise BadInput("This page of the list is gone. Start again from the newest reviews.")
    return position_at(review.created_at, review.id)


def _unread(session: Session, review_ids: Sequence[str]) -> set[str]:
    files_of = select(ReviewRow.id, ReviewRow.report["files"]).where(ReviewRow.id.in_(review_ids))
    return {
        review_id
        for review_id, files in session.execute(files_of.where(ReviewRow.report.is_not(None)))
        if not any(file["status"] == "reviewed" for file in files or ())
    }


def _count_findings(session: Session, review_ids: Sequence[str]) -> dict[str, dict[str, int]]:
    groups = (FindingRow.review_id, FindingRow.severity)
    query = select(*groups, func.count()).where(FindingRow.review_id.in_(review_ids))
    counts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for review_id, severity, count in session.execute(query.group_by(*groups)):
        counts[review_id][severity] = count
    return dict(counts)
