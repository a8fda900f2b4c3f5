"""The state of the queue, what failed, and the deliveries that came."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func, select, tuple_

from retrieval.errors import BadInput
from storage.bench_tables import is_live
from storage.database import Database, now
from storage.feedback_tables import ErrandRow
from storage.outages import is_paused
from storage.paging import position_at
from storage.tables import UNFINISHED, DeliveryRow, Outcome, ReviewRow


@dataclass(frozen=True, kw_only=True)
class Queue:
    moment: datetime
    """By the database's clock."""
    reviews: dict[str, int]
    """By status, of those with work left. A `partial` one waits for the model to be back."""
    errands: int
    longest_wait: float | None
    """Seconds for which a queued review has been due."""
    failed_lately: int
    """Reviews, in the last 24 hours."""
    unfinished: Sequence[ReviewRow]
    """Those that run, then the oldest that wait."""
    failed_reviews: Sequence[ReviewRow]
    failed_errands: Sequence[ErrandRow]


class Delivered(NamedTuple):
    delivery: DeliveryRow
    review: ReviewRow | None
    errands: list[ErrandRow]


def read_queue(database: Database, limit: int) -> Queue:
    is_unfinished = ReviewRow.status.in_(UNFINISHED) | is_paused()
    has_failed = (ReviewRow.status == "failed") & is_live(ReviewRow.id)
    by_status = select(ReviewRow.status, func.count()).where(is_unfinished)
    unfinished = select(ReviewRow).where(is_unfinished).limit(limit)
    failed = select(ReviewRow).where(has_failed).limit(limit)
    failed_errands = select(ErrandRow).where(ErrandRow.status == "failed").limit(limit)
    with database.reading() as session:
        moment = now(session)
        is_due = (ReviewRow.status == "queued") & (ReviewRow.due_at <= moment)
        first_due = session.scalar(select(func.min(ReviewRow.due_at)).where(is_due))
        lately = ReviewRow.finished_at > moment - timedelta(days=1)
        counts = session.execute(by_status.group_by(ReviewRow.status))
        return Queue(
            moment=moment,
            reviews={status: count for status, count in counts},  # noqa: C416
            errands=session.scalars(
                select(func.count()).where(ErrandRow.status.in_(UNFINISHED))
            ).one(),
            longest_wait=(moment - first_due).total_seconds() if first_due else None,
            failed_lately=session.scalars(select(func.count()).where(has_failed, lately)).one(),
            unfinished=session.scalars(
                unfinished.order_by(ReviewRow.status.desc(), ReviewRow.created_at)
            ).all(),
            failed_reviews=session.scalars(failed.order_by(ReviewRow.created_at.desc())).all(),
            failed_errands=session.scalars(failed_errands.order_by(ErrandRow.id.desc())).all(),
        )


def list_deliveries(
    database: Database, outcome: Outcome | None, limit: int, before: str
) -> list[Delivered]:
    """The newest first. `before` is the last id of the previous page."""
    query = (
        select(DeliveryRow, ReviewRow)
        .outerjoin(ReviewRow)
        .order_by(DeliveryRow.received_at.desc(), DeliveryRow.id.desc())
    )
    if outcome is not None:
        query = query.where(DeliveryRow.outcome == outcome)
    with database.reading() as session:
        if before:
            last = session.get(DeliveryRow, before)
            if last is None:
                raise BadInput("This page of the list is gone. Start again from the newest.")
            position = position_at(last.received_at, last.id)
            query = query.where(tuple_(DeliveryRow.received_at, DeliveryRow.id) < position)
        rows = session.execute(query.limit(limit)).all()
        asked_for = ErrandRow.delivery_id.in_([delivery.id for delivery, _ in rows])
        errands = session.scalars(select(ErrandRow).where(asked_for).order_by(ErrandRow.id)).all()
    return [
        Delivered(delivery, review, [one for one in errands if one.delivery_id == delivery.id])
        for delivery, review in rows
    ]
