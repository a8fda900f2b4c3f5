"""Counts over the whole log of live reviews, for monitoring."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from storage.bench_tables import is_live
from storage.database import Database, now
from storage.tables import DeliveryRow, FindingRow, ReviewRow


@dataclass(frozen=True, kw_only=True)
class Totals:
    reviews: dict[str, int]
    """By status."""
    findings: dict[str, int]
    """By severity."""
    deliveries: dict[str, int]
    """By outcome."""
    input_tokens: int
    output_tokens: int
    longest_wait: float
    """Seconds for which a queued review has been due."""


def read_totals(database: Database) -> Totals:
    tokens = select(func.sum(ReviewRow.input_tokens), func.sum(ReviewRow.output_tokens))
    first_due = select(func.min(ReviewRow.due_at)).where(ReviewRow.status == "queued")
    with database.reading() as session:
        input_tokens, output_tokens = session.execute(tokens.where(is_live(ReviewRow.id))).one()
        due_at = session.scalar(first_due)
        return Totals(
            reviews=_count_by(session, ReviewRow.status, is_live(ReviewRow.id)),
            findings=_count_by(session, FindingRow.severity, is_live(FindingRow.review_id)),
            deliveries=_count_by(session, DeliveryRow.outcome),
            input_tokens=int(input_tokens or 0),
            output_tokens=int(output_tokens or 0),
            longest_wait=max(0.0, (now(session) - due_at).total_seconds()) if due_at else 0.0,
        )


def _count_by(
    session: Session, column: InstrumentedAttribute[str], *conditions: ColumnElement[bool]
) -> dict[str, int]:
    counts = session.execute(select(column, func.count()).where(*conditions).group_by(column))
    return {value: count for value, count in counts}  # noqa: C416
