"""The count of wrong tokens that came from each origin."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from storage.access_tables import SignInAttemptRow
from storage.database import Database, now


class Limit(NamedTuple):
    failures: int
    period: timedelta


def time_barred(database: Database, origin: str, limit: Limit) -> timedelta | None:
    """How long the origin has to wait, if it has reached the limit."""
    with database.reading() as session:
        return _time_barred(session, origin, limit)


def note_failure(database: Database, origin: str, limit: Limit) -> timedelta | None:
    """One beyond the limit gives the time to wait, and is not stored: a flood writes nothing."""
    if wait := time_barred(database, origin, limit):
        return wait
    with database.writing(lock="sign-in") as session:
        if wait := _time_barred(session, origin, limit):
            return wait
        moment = now(session)
        too_old = SignInAttemptRow.created_at <= moment - limit.period
        session.execute(delete(SignInAttemptRow).where(too_old))
        session.add(SignInAttemptRow(created_at=moment, origin=origin))
        return None


def _time_barred(session: Session, origin: str, limit: Limit) -> timedelta | None:
    since = now(session) - limit.period
    recent = select(SignInAttemptRow.created_at).where(
        SignInAttemptRow.origin == origin, SignInAttemptRow.created_at > since
    )
    times = session.scalars(recent).all()
    return min(times) - since if len(times) >= limit.failures else None
