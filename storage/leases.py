"""The reviews table as a queue: who may work on a review, and until when."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, exists, select, update
from sqlalchemy.orm import Session, undefer

from storage.claiming import next_due
from storage.counters import count, count_ending
from storage.database import Database, now, share_lock
from storage.pull_tables import PullRow
from storage.tables import UNFINISHED, PurgeRow, ReviewRow, Service, Status

_RELEASED: dict[str, Any] = {"lease": None, "lease_expires_at": None, "posting": False}
_NOT_WAITING: dict[str, Any] = {"waits_for": None, "waiting_since": None, "found_down": None}


class LeaseLost(Exception):
    """The work was superseded, purged, moved or given to another attempt. Its holder must stop."""


@dataclass(frozen=True)
class Wait:
    service: Service
    delay: timedelta
    is_outage: bool = False
    """The wait ends early once the service has served another review."""
    counts: bool = False
    """The attempt is used up."""


@dataclass(frozen=True)
class Lease:
    """The right to work on one review. Every method raises `LeaseLost` once it is gone."""

    database: Database
    review_id: str
    token: str
    duration: timedelta

    @contextmanager
    def holding(self, lock: str | None = None) -> Iterator[tuple[Session, ReviewRow]]:
        """A transaction in which the lease is renewed, and cannot be taken away."""
        held = select(ReviewRow).where(
            ReviewRow.id == self.review_id, ReviewRow.lease == self.token
        )
        with self.database.writing(lock) as session:
            review = session.scalar(held.with_for_update())
            if review is None:
                raise LeaseLost(self.review_id)
            review.lease_expires_at = now(session) + self.duration
            yield session, review

    def renew(self) -> None:
        with self.holding():
            pass

    def load(self) -> ReviewRow:
        """The review, with its request and any report."""
        with self.database.reading() as session:
            review = session.get(ReviewRow, self.review_id, options=[undefer("*")])
        if review is None or review.lease != self.token:
            raise LeaseLost(self.review_id)
        return review

    def pin_repository(self, repository_id: int) -> None:
        """From now on it goes where that repository's data goes."""
        with self.holding() as (_, review):
            review.repository_id = repository_id

    def pin_head(self, repository_id: int, head: str, title: str) -> Sequence[str]:
        """Notes the pull request's current head, and supersedes earlier reviews of other heads.

        A later review is left alone, as the head may have moved again since it was read. So is
        one that is posting: this review will wait for it.
        """
        with self.holding(self._pull_lock()) as (session, review):
            review.repository_id, review.head, review.title = repository_id, head, title
            is_outdated = (ReviewRow.created_at < review.created_at) & (ReviewRow.head != head)
            return supersede(session, _same_pull(review) & is_outdated)

    def begin_posting(self) -> bool:
        """False while another review, or an errand, is writing to the same pull request."""
        with self.holding(self._pull_lock()) as (session, review):
            if not review.posting and review.repository and review.pull_number:
                if is_being_written(session, review.repository, review.pull_number):
                    return False
                review.posting = True
                _end_expired_turn(session, review.repository, review.pull_number)
            return review.posting

    def end_posting(self) -> None:
        with self.holding() as (_, review):
            review.posting = False

    def note_options(self, profile: str, strategy: str) -> None:
        """As the repository's config has settled them."""
        with self.holding() as (_, review):
            review.profile, review.strategy = profile, strategy

    def finish(self, status: Status, error: str | None = None) -> None:
        with self.finishing(status, error):
            pass

    @contextmanager
    def finishing(self, status: Status, error: str | None = None) -> Iterator[Session]:
        """The transaction that ends the review, for what must be stored with that."""
        with self.holding() as (session, review):
            review.error, review.finished_at = error, now(session)
            review.waits_for = review.waiting_since = review.found_down = None
            _release(review, status)
            count_ending(session, review)
            yield session

    def retry(self, delay: timedelta, error: str) -> None:
        with self.holding() as (session, review):
            review.error, review.due_at = error, now(session) + delay
            review.waits_for = review.waiting_since = review.found_down = None
            _release(review, "queued")

    def wait(self, wait: Wait, error: str) -> None:
        """Without the model there is a result, so the review is `partial` meanwhile."""
        with self.holding() as (session, review):
            moment = now(session)
            review.waits_for, review.error, review.due_at = wait.service, error, moment + wait.delay
            review.waiting_since = None if wait.counts else review.waiting_since or moment
            review.found_down = wait.service if wait.is_outage else None
            review.attempts -= 0 if wait.counts else 1
            review.finished_at = moment if wait.service == "model" else None
            _release(review, "partial" if wait.service == "model" else "queued")

    def stop_waiting(self) -> None:
        """It is no longer the one review that finds out whether a service is back."""
        with self.holding() as (_, review):
            review.waits_for = review.found_down = None

    def hand_back(self, *, to_the_back: bool = False) -> None:
        """Queues the review again, without counting this attempt."""
        with self.holding() as (session, review):
            review.attempts -= 1
            review.due_at = now(session) if to_the_back else review.due_at
            _release(review, "queued")

    def hand_over(self, repository: str) -> None:
        """The same, under its repository's present name."""
        with self.holding() as (_, review):
            review.attempts -= 1
            review.repository = repository
            _release(review, "queued")

    def put_off(self, delay: timedelta, error: str) -> None:
        """Like `retry`, but this attempt does not count."""
        with self.holding() as (session, review):
            review.attempts -= 1
            review.error, review.due_at = error, now(session) + delay
            _release(review, "queued")

    def hand_back_unless_posting(self) -> bool:
        """A post may be on its way, which the next attempt would not find on the page yet."""
        with self.holding() as (_, review):
            if review.posting:
                return False
            review.attempts -= 1
            _release(review, "queued")
            return True

    def _pull_lock(self) -> str:
        pull = select(ReviewRow.repository, ReviewRow.pull_number)
        with self.database.reading() as session:
            found = session.execute(pull.where(ReviewRow.id == self.review_id)).one_or_none()
        if found is None:
            raise LeaseLost(self.review_id)
        return pull_lock(found.repository or "", found.pull_number or 0)


def purge_lock(repository: str) -> str:
    return f"purge {repository}"


def until_purged(database: Database, session: Session, repository: str | None) -> Database:
    """For work that is being claimed: once the name is purged or given up, its writes fail.

    Its lease would not do, since not every write is made under that.
    """
    if repository is None:
        return database
    latest_purge = select(PurgeRow.id).where(PurgeRow.repository == repository)
    when_claimed = session.scalar(latest_purge)

    def guard(writing: Session) -> None:
        share_lock(writing, purge_lock(repository))
        if writing.scalar(latest_purge) != when_claimed:
            raise LeaseLost(f"{repository} was purged")

    return database.guarded(guard)


def pull_lock(repository: str, number: int) -> str:
    return f"pull {repository} {number}"


def is_being_written(session: Session, repository: str, number: int) -> bool:
    """Whether anyone has the turn to write to the pull request's page. Ask under `pull_lock`."""
    by_review = exists().where(
        ReviewRow.repository == repository,
        ReviewRow.pull_number == number,
        ReviewRow.status == "running",
        ReviewRow.posting,
    )
    by_errand = exists().where(
        PullRow.repository == repository,
        PullRow.number == number,
        PullRow.writer_expires_at > now(session),
    )
    return bool(session.scalar(select(by_review | by_errand)))


def _end_expired_turn(session: Session, repository: str, number: int) -> None:
    """Its errand must not renew it later, and write what it read before this review."""
    pull = update(PullRow).where(PullRow.repository == repository, PullRow.number == number)
    session.execute(pull.values(writer=None, writer_expires_at=None))


def supersede(session: Session, condition: ColumnElement[bool]) -> Sequence[str]:
    """Ends these reviews, and gives their ids. One that is posting will notice by itself."""
    unfinished = update(ReviewRow).where(
        condition, ReviewRow.status.in_(UNFINISHED), ~ReviewRow.posting
    )
    ended = unfinished.values(
        status="superseded", error=None, finished_at=now(session), **_RELEASED, **_NOT_WAITING
    )
    review_ids = session.scalars(ended.returning(ReviewRow.id)).all()
    count(session, "reviews", "superseded", len(review_ids))
    return review_ids


def claim_next(database: Database, runner: str, duration: timedelta) -> Lease | None:
    """Takes the review whose turn it is."""
    with database.writing(lock=f"claim {runner}") as session:
        moment = now(session)
        review = next_due(session, runner, moment)
        if review is None:
            return None
        token = uuid.uuid4().hex
        review.status, review.runner = "running", runner
        review.lease, review.lease_expires_at = token, moment + duration
        review.attempts += 1
        review.started_at, review.claimed_at = review.started_at or moment, moment
        review.finished_at = None
        return Lease(until_purged(database, session, review.repository), review.id, token, duration)


def has_any_expired(database: Database) -> bool:
    with database.reading() as session:
        is_expired = ReviewRow.lease_expires_at < now(session)
        return bool(
            session.scalar(select(exists().where(ReviewRow.status == "running", is_expired)))
        )


def requeue_expired(database: Database) -> Sequence[str]:
    """Queues the reviews whose runners have gone silent, and gives their ids."""
    with database.writing() as session:
        return _requeue(session, ReviewRow.lease_expires_at < now(session))


def requeue_left_by(database: Database, runner: str) -> Sequence[str]:
    """The same for a runner that is known to be dead, without waiting for its leases."""
    with database.writing() as session:
        return _requeue(session, ReviewRow.runner == runner)


def _requeue(session: Session, condition: ColumnElement[bool]) -> Sequence[str]:
    lost = select(ReviewRow).where(ReviewRow.status == "running", condition)
    reviews = session.scalars(lost.with_for_update(skip_locked=True)).all()
    for review in reviews:
        # A move to another name takes the lease away from a process that is well.
        if review.lease is not None:
            review.error = "The process that ran it was killed or stopped answering."
        _release(review, "queued")
    return [review.id for review in reviews]


def _release(review: ReviewRow, status: Status) -> None:
    review.status = status
    for column, value in _RELEASED.items():
        setattr(review, column, value)
    if status not in UNFINISHED and review.waits_for is None and review.repository is None:
        # A diff may hold secrets. It had to be kept as it came, so that they could be found.
        review.request = {**review.request, "source": {"type": "diff"}}


def _same_pull(review: ReviewRow) -> ColumnElement[bool]:
    return and_(
        ReviewRow.repository == review.repository, ReviewRow.pull_number == review.pull_number
    )
