"""Decides which review is next, so that no repository, outage or fatal job holds up the rest."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, case, exists, func, select
from sqlalchemy.orm import Session, aliased

from storage.database import Database, now
from storage.tables import ReviewRow

_SUSPECT_ATTEMPTS = 2
# A repository is passed over only while others are claiming all that it has due.
_REPOSITORIES_TRIED = 32
# Made once, as an alias costs more to set up than its query does to run.
_OTHER = aliased(ReviewRow)


def next_due(session: Session, runner: str, moment: datetime) -> ReviewRow | None:
    """Locks it. Repositories take turns: first those with the fewest running reviews."""
    is_due = _is_ready(session) & (ReviewRow.due_at <= moment)
    if _runs_a_suspect(session, runner):
        is_due &= ReviewRow.attempts < _SUSPECT_ATTEMPTS
    for repository in _in_turn(session, is_due):
        due = select(ReviewRow).where(is_due, ReviewRow.repository == repository)
        first = due.order_by(ReviewRow.due_at).limit(1).with_for_update(skip_locked=True)
        if review := session.scalar(first):
            return review
    return None


def is_any_kept_waiting(database: Database, longer_than: timedelta) -> bool:
    with database.reading() as session:
        overdue = ReviewRow.due_at < now(session) - longer_than
        return bool(session.scalar(select(exists().where(_is_queued(), overdue))))


def _is_queued() -> ColumnElement[bool]:
    return ReviewRow.waits_for.is_(None) & (ReviewRow.status == "queued")


def _is_ready(session: Session) -> ColumnElement[bool]:
    """Of the reviews that wait for one service, one at a time finds out whether it is back."""
    trying = select(ReviewRow.waits_for).where(ReviewRow.status == "running")
    untried = {"model", "github"} - set(session.scalars(trying))
    may_try = ReviewRow.waits_for.in_(sorted(untried)) & ReviewRow.status.in_(("queued", "partial"))
    return _is_queued() | may_try


def _runs_a_suspect(session: Session, runner: str) -> bool:
    """A job that kills its process takes its neighbours along. Apart, only it keeps failing."""
    suspect = exists().where(
        ReviewRow.status == "running",
        ReviewRow.runner == runner,
        ReviewRow.attempts > _SUSPECT_ATTEMPTS,
    )
    return bool(session.scalar(select(suspect)))


def _in_turn(session: Session, is_due: ColumnElement[bool]) -> list[str | None]:
    """Diffs, which have no repository, count as one."""
    waiting = (
        select(ReviewRow.repository, func.min(ReviewRow.due_at).label("due_at"))
        .where(is_due)
        .group_by(ReviewRow.repository)
        .subquery()
    )
    other, name = _OTHER, waiting.c.repository
    running = select(func.count()).where(
        other.status == "running", other.repository.is_not_distinct_from(name)
    )
    # Two queries, as Postgres uses no index for IS NOT DISTINCT FROM.
    latest = select(func.max(other.claimed_at))
    last_turn = case(
        (name.is_(None), latest.where(other.repository.is_(None)).scalar_subquery()),
        else_=latest.where(other.repository == name).scalar_subquery(),
    )
    order = (running.scalar_subquery(), last_turn.nulls_first(), waiting.c.due_at)
    return list(session.scalars(select(name).order_by(*order).limit(_REPOSITORIES_TRIED)))
