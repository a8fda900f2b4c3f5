"""The log of model calls, which also spares a repository from paying twice for one answer."""

from dataclasses import asdict

from sqlalchemy import select

from analyzers.ports import ModelCall
from storage.database import Database, now
from storage.leases import Lease
from storage.tables import ModelCallRow, ReviewRow


def record_call(lease: Lease, call: ModelCall) -> None:
    with lease.holding() as (session, review):
        session.add(ModelCallRow(review_id=review.id, created_at=now(session), **asdict(call)))
        review.model = call.model
        if not call.reused:
            review.input_tokens += call.input_tokens
            review.output_tokens += call.output_tokens


def recall_reply(database: Database, review: ReviewRow, key: str) -> str | None:
    """A good reply from the same repository; for a diff, which has none, from the same review."""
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
    with database.reading() as session:
        return session.scalar(replies.order_by(ModelCallRow.id.desc()).limit(1))
