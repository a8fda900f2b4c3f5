"""The log of model calls, which also spares a repository from paying twice for one answer."""

from dataclasses import asdict

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, mapped_column

from analyzers.ports import ModelCall
from storage.columns import SERIAL
from storage.counters import count_call
from storage.database import Database, now
from storage.leases import Lease
from storage.tables import ModelCallRow, ReviewRow, Table


class UnitResultRow(Table):
    """What the model found in one unit, whichever calls that took."""

    __tablename__ = "unit_results"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    review_id: Mapped[str] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    key: Mapped[str] = mapped_column(index=True)
    result: Mapped[str]


def record_call(lease: Lease, call: ModelCall) -> None:
    with lease.holding() as (session, review):
        session.add(ModelCallRow(review_id=review.id, created_at=now(session), **asdict(call)))
        count_call(session, review, call)
        review.model, review.prompts_expired_at = call.model, None
        if not call.reused:
            review.input_tokens += call.input_tokens
            review.output_tokens += call.output_tokens


def keep_result(lease: Lease, key: str, result: str) -> None:
    with lease.holding() as (session, review):
        session.add(UnitResultRow(review_id=review.id, key=key, result=result))


def recall_reply(database: Database, review: ReviewRow, key: str) -> str | None:
    """A good reply or a kept result of the same repository; for a diff, of the same review."""
    if review.repository is None:
        in_scope = ReviewRow.id == review.id
    else:
        in_scope = ReviewRow.repository == review.repository
    replies = (
        select(ModelCallRow.reply)
        .join(ReviewRow)
        .where(ModelCallRow.key == key, in_scope)
        .where(ModelCallRow.error.is_(None), ModelCallRow.reply.is_not(None))
    )
    results = select(UnitResultRow.result).join(ReviewRow).where(UnitResultRow.key == key, in_scope)
    with database.reading() as session:
        reply = session.scalar(replies.order_by(ModelCallRow.id.desc()).limit(1))
        return reply or session.scalar(results.order_by(UnitResultRow.id.desc()).limit(1))
