"""The reviews that wait for the model or for GitHub, taken together."""

from datetime import timedelta
from typing import get_args

from sqlalchemy import ColumnElement, exists, select, update

from storage.database import Database, now
from storage.tables import ReviewRow, Service


def hold_back(database: Database, service: Service, delay: timedelta) -> None:
    """It has just failed one review, so the others need not try at once."""
    with database.writing() as session:
        moment = now(session) + delay
        waiting = _unlocked(_waits_for(service) & (ReviewRow.due_at < moment))
        session.execute(update(ReviewRow).where(waiting).values(due_at=moment))


def resume(database: Database, service: Service, *, on_trial: bool = False) -> int:
    """It has served a review, so those that found it down are queued. Gives their number.

    If it has served only a part of one, it is `on_trial`: a relapse is not held against them.
    """
    with database.reading() as session:
        if not session.scalar(select(exists().where(_waits_for(service)))):
            return 0
    with database.writing() as session:
        moment = now(session)
        # The others wait out a rate limit, or the backoff after an attempt that counted.
        is_free = ReviewRow.found_down.is_not(None) | (ReviewRow.due_at <= moment)
        waiting = update(ReviewRow).where(_unlocked(_waits_for(service) & is_free))
        queued = waiting.values(status="queued", waits_for=None, due_at=moment, finished_at=None)
        if on_trial:
            queued = queued.values(found_down=None)
        return len(session.scalars(queued.returning(ReviewRow.id)).all())


def is_paused() -> ColumnElement[bool]:
    """It waits for the model or for GitHub, and will go on by itself."""
    return _waits_for(*get_args(Service))


def _waits_for(*services: Service) -> ColumnElement[bool]:
    return ReviewRow.waits_for.in_(services) & ReviewRow.status.in_(("queued", "partial"))


def _unlocked(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return ReviewRow.id.in_(select(ReviewRow.id).where(condition).with_for_update(skip_locked=True))
