"""Adds reviews, and looks them up."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import exists, func, select, tuple_
from sqlalchemy.orm import Session, undefer

from retrieval.errors import BadInput, Unavailable
from storage.bench_tables import is_live
from storage.database import Database, now
from storage.paging import position_at
from storage.scope import Scope
from storage.tables import ReviewRow, Status


class KeyReused(BadInput):
    """An idempotency key came again with another request."""


class QueueFull(Unavailable):
    """As many reviews are queued as the operator allows."""


@dataclass(frozen=True, kw_only=True)
class NewReview:
    request: dict[str, Any]
    profile: str
    strategy: str
    title: str = ""
    repository: str | None = None
    repository_id: int | None = None
    pull_number: int | None = None
    installation_id: int | None = None
    base: str | None = None
    head: str | None = None


@dataclass(frozen=True)
class Idempotency:
    key: str
    body_hash: str


def submit(database: Database, new: NewReview, once: Idempotency | None = None) -> ReviewRow:
    """Commits a queued review, unless there is one with this key."""
    if once is None:
        with database.writing() as session:
            return add_review(session, new)
    with database.writing(lock=f"key {once.key}") as session:
        return _with_key(session, once) or add_review(session, new, once)


def require_space_in_queue(database: Database, repository: str | None, limit: int) -> None:
    """A repository with nothing queued always gets in, so that a busy one cannot lock it out."""
    is_queued = ReviewRow.status == "queued"
    own = exists().where(is_queued, ReviewRow.repository == repository)
    with database.reading() as session:
        queued = session.scalars(select(func.count()).where(is_queued)).one()
        if queued >= limit and session.scalar(select(own)):
            raise QueueFull(
                f"The queue is full: {queued:,} reviews are waiting. Try again later, or ask the"
                " operator to add workers or raise REVMEND_QUEUE_LIMIT."
            )


def submitted_earlier(database: Database, once: Idempotency) -> ReviewRow | None:
    with database.reading() as session:
        return _with_key(session, once)


def add_review(session: Session, new: NewReview, once: Idempotency | None = None) -> ReviewRow:
    review = ReviewRow(
        idempotency_key=once and once.key,
        body_hash=once and once.body_hash,
        **review_columns(new, now(session)),
    )
    session.add(review)
    session.flush()
    return review


def review_columns(new: NewReview, moment: datetime) -> dict[str, Any]:
    queued = {"status": "queued", "created_at": moment, "due_at": moment}
    return {**vars(new), **queued, "id": str(uuid.uuid4())}


def get_review(database: Database, review_id: str) -> ReviewRow | None:
    """With its report."""
    with database.reading() as session:
        return session.get(ReviewRow, review_id, options=[undefer(ReviewRow.report)])


def get_status(database: Database, review_id: str) -> Status | None:
    """None once it is purged."""
    with database.reading() as session:
        return session.scalar(select(ReviewRow.status).where(ReviewRow.id == review_id))


def newest_review_id(database: Database, repository: str, pull_number: int | None) -> str | None:
    if pull_number is None:
        return None
    of_pull = select(ReviewRow.id).where(
        ReviewRow.repository == repository, ReviewRow.pull_number == pull_number
    )
    with database.reading() as session:
        return session.scalar(of_pull.order_by(ReviewRow.created_at.desc()).limit(1))


def list_reviews(
    database: Database,
    *,
    scope: Scope,
    limit: int,
    status: Status | None = None,
    repository: str | None = None,
    before: str | None = None,
) -> Sequence[ReviewRow]:
    """The newest first, without their reports. `before` is the last id of the previous page."""
    live = select(ReviewRow).where(is_live(ReviewRow.id), scope.admits(ReviewRow.repository))
    query = live.order_by(ReviewRow.created_at.desc(), ReviewRow.id.desc())
    if status is not None:
        query = query.where(ReviewRow.status == status)
    if repository is not None:
        query = query.where(ReviewRow.repository == repository)
    with database.reading() as session:
        if before is not None:
            last = session.get(ReviewRow, before)
            if last is None or not scope.includes(last.repository):
                raise BadInput("`before` names no review. Follow `next` from the previous page.")
            position = position_at(last.created_at, last.id)
            query = query.where(tuple_(ReviewRow.created_at, ReviewRow.id) < position)
        return session.scalars(query.limit(limit)).all()


def _with_key(session: Session, once: Idempotency) -> ReviewRow | None:
    review = session.scalar(select(ReviewRow).where(ReviewRow.idempotency_key == once.key))
    if review is not None and review.body_hash != once.body_hash:
        raise KeyReused(
            "This Idempotency-Key was used with another body. Send a new key for a new request."
        )
    return review
