"""Queues a failed or partial review again, because somebody asked for it."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from retrieval.errors import BadInput
from storage.bench_tables import is_live
from storage.database import Database, now
from storage.pull_tables import PostingRow
from storage.tables import UNFINISHED, ReviewRow, Status

RETRIABLE: tuple[Status, ...] = ("failed", "partial")
SEALED_SOURCE = "sealed_source"
"""The key in a review's request under which its diff is kept encrypted."""


def retry_review(
    database: Database, review_id: str, unseal: Callable[[str], dict[str, Any]]
) -> None:
    """Its report stays until there is a better one. Asking twice queues it once."""
    with database.writing() as session:
        review = session.get_one(ReviewRow, review_id, with_for_update=True)
        if review.status in UNFINISHED:
            return
        if obstacle := _obstacle(session, review):
            raise BadInput(obstacle)
        if _has_lost_its_diff(review):
            review.request = {**review.request, "source": unseal(review.request[SEALED_SOURCE])}
        if review.status == "failed" and (posting := session.get(PostingRow, review.id)):
            posting.concluded = False
        review.status, review.error, review.attempts = "queued", None, 0
        review.waits_for = review.waiting_since = review.found_down = None
        review.due_at, review.started_at, review.finished_at = now(session), None, None


def drop_sealed_source(review: ReviewRow) -> None:
    if review.repository is None:
        review.request = {key: part for key, part in review.request.items() if key != SEALED_SOURCE}


def obstacle_to_retry(database: Database, review: ReviewRow) -> str | None:
    with database.reading() as session:
        return _obstacle(session, review)


def _obstacle(session: Session, review: ReviewRow) -> str | None:
    if review.status not in RETRIABLE:
        return "Only a failed or partial review can be retried. Start a new review instead."
    if review.expired_at:
        return "This review's content has expired. Start a new review."
    is_sealed = ReviewRow.request[SEALED_SOURCE].as_string().is_not(None)
    if _has_lost_its_diff(review) and not _holds(session, review, is_sealed):
        return "This review's diff was not kept. Start a new review with it."
    if not _holds(session, review, is_live(ReviewRow.id)):
        return "This review is part of a benchmark run. Resume that with `revmend bench run`."
    later = exists().where(
        ReviewRow.repository == review.repository,
        ReviewRow.pull_number == review.pull_number,
        ReviewRow.created_at > review.created_at,
        ReviewRow.status.not_in(("skipped", "superseded")),
        is_live(ReviewRow.id),
    )
    posts = ReviewRow.request[("source", "post")].as_boolean()
    if _holds(session, review, posts):
        # One that posts nothing leaves this one's check run as it is.
        later = later.where(posts)
    if review.pull_number is not None and session.scalar(select(later)):
        return "This pull request has a later review. Go by that one."
    return None


def _has_lost_its_diff(review: ReviewRow) -> bool:
    """Of one that has ended. A paused one still has it in the clear."""
    return review.repository is None and review.waits_for is None


def _holds(session: Session, review: ReviewRow, condition: ColumnElement[bool]) -> bool:
    return bool(session.scalar(select(exists().where(ReviewRow.id == review.id, condition))))
