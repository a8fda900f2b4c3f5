"""Benchmark runs, their reviews and their scores.

A benchmark's review is never `queued` or `running`, so no worker claims it or queues it again.
Until it ends it is `failed` with no `finished_at`, which is also the truth after a crash.
"""

import uuid
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, joinedload

from analyzers.version import VERSION
from retrieval.errors import BadInput
from storage.bench_tables import BenchCaseRow, BenchRunRow, BenchScoreRow
from storage.database import Database, now
from storage.leases import Lease
from storage.tables import ModelCallRow, ReviewRow

_NOT_ENDED = "Its benchmark run has not finished it. If the run has stopped, start it again."


class Setup(NamedTuple):
    """What must stay the same for the whole of a run."""

    reviewer: str
    model: str | None
    prompt_version: str | None
    profile: str | None
    strategy: str | None


class NewCase(NamedTuple):
    key: str
    record: dict[str, Any]
    repository: str
    pull_number: int


def enrol(database: Database, name: str, setup: Setup, cases: Sequence[NewCase]) -> dict[str, str]:
    """Makes or extends a run. Gives the review's id for each case that is not complete."""
    with database.writing(lock=f"bench {name}") as session:
        _open_run(session, name, setup)
        known = {case.key: case for case in _cases(session, name, with_reports=False)}
        pending = {}
        for new in cases:
            case = known.get(new.key) or _add_case(session, name, setup, new)
            if case.record["source_commit"] != new.record["source_commit"]:
                raise BadInput(
                    f"The run {name!r} has {new.key} with another `source_commit`. "
                    "Give another --name for this dataset."
                )
            if case.record != new.record:
                case.record = new.record
                _forget_scores(session, name)
            if case.review.status != "complete":
                pending[case.key] = case.review.id
        if pending:
            _forget_scores(session, name)
        return pending


def begin_review(database: Database, review_id: str) -> Lease:
    """Takes the review from any other process that is working on it."""
    token = uuid.uuid4().hex
    with database.writing() as session:
        review = session.get_one(ReviewRow, review_id, with_for_update=True)
        review.status, review.error, review.lease = "failed", _NOT_ENDED, token
        review.started_at, review.finished_at = now(session), None
        review.attempts += 1
    return Lease(database, review_id, token, timedelta())


def recall_own_reply(database: Database, review_id: str, key: str) -> str | None:
    """Only from this review's earlier attempts: another run's replies would hide the cost."""
    replies = select(ModelCallRow.reply).where(
        ModelCallRow.review_id == review_id, ModelCallRow.key == key, ModelCallRow.error.is_(None)
    )
    with database.reading() as session:
        return session.scalar(replies.limit(1))


def get_run(database: Database, name: str) -> BenchRunRow | None:
    with database.reading() as session:
        return session.get(BenchRunRow, name)


def list_runs(database: Database, *, limit: int, offset: int = 0) -> Sequence[BenchRunRow]:
    """The newest first."""
    runs = select(BenchRunRow).order_by(BenchRunRow.created_at.desc(), BenchRunRow.name)
    with database.reading() as session:
        return session.scalars(runs.limit(limit).offset(offset)).all()


def cases_of(database: Database, name: str, *, with_reports: bool) -> list[BenchCaseRow]:
    with database.reading() as session:
        return _cases(session, name, with_reports=with_reports)


def save_score(database: Database, name: str, judge: str, score: dict[str, Any]) -> None:
    with database.writing(lock=f"bench {name}") as session:
        session.merge(
            BenchScoreRow(run_name=name, judge=judge, created_at=now(session), score=score)
        )


def scores_of(database: Database, name: str) -> Sequence[BenchScoreRow]:
    scores = select(BenchScoreRow).where(BenchScoreRow.run_name == name)
    with database.reading() as session:
        return session.scalars(scores.order_by(BenchScoreRow.judge)).all()


def setup_of(run: BenchRunRow) -> Setup:
    return Setup(run.reviewer, run.model, run.prompt_version, run.profile, run.strategy)


def status_of(review: ReviewRow) -> str:
    return review.status if review.finished_at else "unfinished"


def seconds_of(review: ReviewRow) -> float:
    """Of its last attempt."""
    if review.started_at is None or review.finished_at is None:
        return 0.0
    return (review.finished_at - review.started_at).total_seconds()


def _open_run(session: Session, name: str, setup: Setup) -> None:
    run = session.get(BenchRunRow, name)
    if run is None:
        session.add(
            BenchRunRow(name=name, created_at=now(session), version=VERSION, **setup._asdict())
        )
        session.flush()
        return
    for field, before, asked in zip(Setup._fields, setup_of(run), setup, strict=True):
        if before != asked:
            raise BadInput(
                f"The run {name!r} was begun with {field.replace('_', ' ')} {before or 'none'}, "
                f"not {asked or 'none'}. Resume it as it was, or give another --name."
            )


def _add_case(session: Session, name: str, setup: Setup, new: NewCase) -> BenchCaseRow:
    created_at = now(session)
    review = ReviewRow(
        id=str(uuid.uuid4()),
        status="failed",
        error=_NOT_ENDED,
        repository=new.repository,
        pull_number=new.pull_number,
        title="",
        model=setup.model,
        profile=setup.profile or "",
        strategy=setup.strategy or "",
        created_at=created_at,
        due_at=created_at,
        request={"bench_run": name},
    )
    case = BenchCaseRow(run_name=name, key=new.key, record=new.record, review=review)
    session.add(case)
    return case


def _cases(session: Session, name: str, *, with_reports: bool) -> list[BenchCaseRow]:
    review = joinedload(BenchCaseRow.review)
    cases = select(BenchCaseRow).where(BenchCaseRow.run_name == name)
    loaded = cases.options(review.undefer(ReviewRow.report) if with_reports else review)
    return sorted(session.scalars(loaded), key=lambda case: case.key)


def _forget_scores(session: Session, name: str) -> None:
    session.execute(delete(BenchScoreRow).where(BenchScoreRow.run_name == name))
