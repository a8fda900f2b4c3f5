"""The counts and the present state that monitoring reads. No query grows with the reviews."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from storage.counters import Counts, read_counts
from storage.dashboard.runners import RunnerState, list_runners
from storage.database import Database, now
from storage.feedback_tables import ErrandRow
from storage.outages import is_paused
from storage.tables import UNFINISHED, ReviewRow


@dataclass(frozen=True, kw_only=True)
class Totals:
    counts: Counts
    reviews: dict[str, int]
    """Those that are `queued` or `running`, and not paused."""
    paused: dict[str, int]
    """By the service that they wait for."""
    errands: dict[str, int]
    """By status, of the unfinished."""
    longest_wait: float
    """Seconds for which a queued review has been due."""
    runners: list[RunnerState]
    """The live ones."""


def read_totals(database: Database) -> Totals:
    runners = [runner for runner in list_runners(database) if runner.is_live]
    is_queued = ReviewRow.waits_for.is_(None) & (ReviewRow.status == "queued")
    with database.reading() as session:
        first_due = session.scalar(select(func.min(ReviewRow.due_at)).where(is_queued))
        return Totals(
            counts=read_counts(session),
            reviews={
                **_count_by(session, ReviewRow.status, is_queued),
                **_count_by(session, ReviewRow.status, ReviewRow.status == "running"),
            },
            paused=_count_by(session, ReviewRow.waits_for, is_paused()),
            errands=_count_by(session, ErrandRow.status, ErrandRow.status.in_(UNFINISHED)),
            longest_wait=_seconds_since(session, first_due),
            runners=runners,
        )


def _seconds_since(session: Session, moment: datetime | None) -> float:
    return max(0.0, (now(session) - moment).total_seconds()) if moment else 0.0


def _count_by(
    session: Session, column: InstrumentedAttribute[str | None], condition: ColumnElement[bool]
) -> dict[str, int]:
    counts = session.execute(select(column, func.count()).where(condition).group_by(column))
    return {str(value): count for value, count in counts}
