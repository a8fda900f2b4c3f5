"""The errands table as a queue: small tasks that are leased, and retried, like reviews."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.orm import Session, aliased

from storage.counters import count
from storage.database import Database, now
from storage.feedback_tables import ErrandRow
from storage.leases import LeaseLost, until_purged
from storage.pull_tables import PullRow
from storage.tables import UNFINISHED

_EARLIER = aliased(ErrandRow)


@dataclass(frozen=True, kw_only=True)
class NewErrand:
    kind: str
    repository: str
    """`owner/name`. It is stored in lower case, as in reviews."""
    repository_id: int | None = None
    pull_number: int | None = None
    installation_id: int | None = None
    payload: dict[str, Any] = field(default_factory=dict)
    delivery_id: str | None = None
    """The delivery that asked for it."""
    key: str | None = None
    """Of the errands with one key only the first runs, unless it has failed."""


@dataclass(frozen=True, kw_only=True)
class Errand:
    """An errand, and the right to work on it. Every method raises `LeaseLost` once that is gone."""

    database: Database
    id: int
    kind: str
    repository: str
    repository_id: int | None
    pull_number: int | None
    installation_id: int | None
    payload: dict[str, Any]
    attempt: int
    age: timedelta
    token: str
    duration: timedelta

    @contextmanager
    def holding(self) -> Iterator[tuple[Session, ErrandRow]]:
        """A transaction in which the lease is renewed, and cannot be taken away."""
        held = select(ErrandRow).where(ErrandRow.id == self.id, ErrandRow.lease == self.token)
        with self.database.writing() as session:
            row = session.scalar(held.with_for_update())
            if row is None:
                raise LeaseLost(f"errand {self.id}")
            row.due_at = now(session) + self.duration
            yield session, row

    def renew(self) -> None:
        with self.holding():
            pass

    def remember(self, payload: dict[str, Any]) -> None:
        """Replaces the payload that a later attempt will get."""
        with self.holding() as (_, row):
            row.payload = payload

    def finish(self) -> None:
        """The row stays only if its key must be remembered, and then without what people wrote."""
        with self.holding() as (session, row):
            count(session, "errands", "done")
            if row.key is None:
                session.delete(row)
            else:
                row.status, row.lease, row.error, row.payload = "done", None, None, {}

    def fail(self, error: str) -> None:
        with self.holding() as (session, row):
            count(session, "errands", "failed")
            row.status, row.lease, row.error = "failed", None, error

    def retry(self, delay: timedelta, error: str) -> None:
        with self.holding() as (session, row):
            row.status, row.lease, row.error = "queued", None, error
            row.due_at = now(session) + delay

    def wait(self, delay: timedelta, error: str) -> None:
        """Like `retry`, but this attempt does not count."""
        with self.holding() as (session, row):
            row.status, row.lease, row.error = "queued", None, error
            row.due_at, row.attempts = now(session) + delay, row.attempts - 1

    def queue_sequel(
        self, kind: str, pull_number: int | None, payload: dict[str, Any] | None = None
    ) -> None:
        """Another errand in the same repository."""
        sequel = NewErrand(
            kind=kind,
            repository=self.repository,
            repository_id=self.repository_id,
            pull_number=pull_number,
            installation_id=self.installation_id,
            payload=payload or {},
        )
        queue_errand(self.database, sequel)

    def hand_over(self, repository: str) -> None:
        """Queues it again under its repository's present name, without counting this attempt."""
        with self.holding() as (session, row):
            row.status, row.lease, row.repository = "queued", None, repository
            row.due_at, row.attempts = now(session), row.attempts - 1


def add_errand(session: Session, new: NewErrand) -> None:
    """Transactions that may add the same key at once must hold a common lock."""
    if new.key is not None:
        earlier = session.scalar(select(ErrandRow).where(ErrandRow.key == new.key))
        if earlier is not None:
            if earlier.status == "failed":
                earlier.status, earlier.attempts = "queued", 0
                earlier.created_at = earlier.due_at = now(session)
                # Its own holds how far it got, unless that has expired.
                earlier.payload = earlier.payload or new.payload
            return
    session.add(ErrandRow(**errand_columns(new, now(session))))
    session.flush()


def errand_columns(new: NewErrand, moment: datetime) -> dict[str, Any]:
    queued = {"status": "queued", "created_at": moment, "due_at": moment}
    return {**vars(new), **queued, "repository": new.repository.lower()}


def queue_errand(database: Database, new: NewErrand) -> None:
    with database.writing(lock=new.key and f"errand {new.key}") as session:
        add_errand(session, new)


def claim_errand(database: Database, duration: timedelta, runner: str = "") -> Errand | None:
    """Takes the oldest that is due or has expired, first of a repository with none running."""
    # Most looks find nothing, and on SQLite a write would hold up the webhook.
    with database.reading() as session:
        if not session.scalar(select(exists().where(_is_due(session)))):
            return None
    with database.writing() as session:
        oldest = select(ErrandRow).where(_is_due(session)).order_by(ErrandRow.id).limit(1)
        oldest = oldest.with_for_update(skip_locked=True, of=ErrandRow)
        moment = now(session)
        is_held = (ErrandRow.status == "running") & (ErrandRow.due_at > moment)
        busy = session.scalars(select(ErrandRow.repository).where(is_held)).all()
        row = session.scalar(oldest.where(ErrandRow.repository.not_in(busy))) if busy else None
        row = row or session.scalar(oldest)
        if row is None:
            return None
        token = uuid.uuid4().hex
        row.status, row.lease, row.due_at = "running", token, moment + duration
        row.runner, row.attempts = runner, row.attempts + 1
        return Errand(
            database=until_purged(database, session, row.repository),
            id=row.id,
            kind=row.kind,
            repository=row.repository,
            repository_id=row.repository_id,
            pull_number=row.pull_number,
            installation_id=row.installation_id,
            payload=row.payload,
            attempt=row.attempts,
            age=moment - row.created_at,
            token=token,
            duration=duration,
        )


def release_errands_of(database: Database, runner: str) -> None:
    """For a runner that is known to be dead: ends its leases, and its turns to write."""
    left = (ErrandRow.status == "running") & (ErrandRow.runner == runner)
    with database.writing() as session:
        turns = update(PullRow).where(PullRow.writer.in_(select(ErrandRow.lease).where(left)))
        session.execute(turns.values(writer=None, writer_expires_at=None))
        session.execute(update(ErrandRow).where(left).values(lease=None, due_at=now(session)))


def _is_due(session: Session) -> ColumnElement[bool]:
    """A pull request's errands of one kind take turns, so that `resume` cannot overtake `pause`."""
    must_wait = exists().where(
        _EARLIER.status.in_(UNFINISHED),
        _EARLIER.repository == ErrandRow.repository,
        _EARLIER.pull_number == ErrandRow.pull_number,
        _EARLIER.kind == ErrandRow.kind,
        _EARLIER.id < ErrandRow.id,
    )
    return ErrandRow.status.in_(UNFINISHED) & (ErrandRow.due_at <= now(session)) & ~must_wait
