"""What is known of one review besides its report: verdicts, model calls and its benchmark run."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import defer

from storage.bench_tables import BenchCaseRow
from storage.database import Database
from storage.feedback_tables import VerdictRow
from storage.tables import ModelCallRow, ReviewRow
from storage.verdicts import verdicts_in_force


def standing_verdicts(database: Database, review: ReviewRow) -> dict[str, list[VerdictRow]]:
    """By fingerprint."""
    verdicts = defaultdict(list)
    with database.reading() as session:
        for row in verdicts_in_force(session, review):
            verdicts[row.fingerprint].append(row)
    return dict(verdicts)


def calls_of(database: Database, review_id: str) -> Sequence[ModelCallRow]:
    """Without their prompts and replies."""
    texts = (ModelCallRow.system, ModelCallRow.prompt, ModelCallRow.reply)
    calls = select(ModelCallRow).where(ModelCallRow.review_id == review_id)
    with database.reading() as session:
        return session.scalars(calls.options(*map(defer, texts)).order_by(ModelCallRow.id)).all()


def call_at(database: Database, review_id: str, offset: int) -> ModelCallRow | None:
    calls = select(ModelCallRow).where(ModelCallRow.review_id == review_id)
    with database.reading() as session:
        return session.scalar(calls.order_by(ModelCallRow.id).offset(offset).limit(1))


def bench_run_of(database: Database, review_id: str) -> str | None:
    with database.reading() as session:
        return session.scalar(
            select(BenchCaseRow.run_name).where(BenchCaseRow.review_id == review_id)
        )
