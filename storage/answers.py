"""Logs the model calls that answer questions, under the review that they are about."""

from dataclasses import asdict

from sqlalchemy import update

from analyzers.ports import ModelCall
from storage.database import Database, now
from storage.tables import ModelCallRow, ReviewRow


def record_answer(database: Database, review_id: str, call: ModelCall) -> None:
    spent = update(ReviewRow).values(
        input_tokens=ReviewRow.input_tokens + call.input_tokens,
        output_tokens=ReviewRow.output_tokens + call.output_tokens,
        prompts_expired_at=None,
    )
    with database.writing() as session:
        session.execute(spent.where(ReviewRow.id == review_id))
        session.add(ModelCallRow(review_id=review_id, created_at=now(session), **asdict(call)))
