"""Logs each webhook delivery once, together with the review and errands that it asks for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError

from storage.counters import count
from storage.database import Database, now
from storage.errands import NewErrand, add_errand, errand_columns
from storage.feedback_tables import ErrandRow
from storage.reviews import NewReview, add_review, review_columns
from storage.tables import DeliveryRow, Outcome, ReviewRow

_INSERT_REVIEW = insert(ReviewRow)
_INSERT_DELIVERY = insert(DeliveryRow)
_INSERT_ERRAND = insert(ErrandRow)


def accept_delivery(
    database: Database,
    delivery_id: str,
    event: str,
    new: NewReview | None,
    errands: Sequence[NewErrand] = (),
) -> ReviewRow | None:
    """A redelivery gives the first review again, or a new one if that has failed.

    Of the errands it repeats only those that have failed.
    """
    own_keys = [errand.key for errand in errands if errand.key]
    keyed = [
        replace(each, key=each.key or f"delivery {delivery_id} {number}", delivery_id=delivery_id)
        for number, each in enumerate(errands)
    ]
    if not own_keys:
        with suppress(IntegrityError):
            return _accept_as_first(database, delivery_id, event, new, keyed)
    lock = f"errand {own_keys[0]}" if own_keys else f"delivery {delivery_id}"
    with database.writing(lock) as session:
        for errand in keyed:
            add_errand(session, errand)
        earlier = session.get(DeliveryRow, delivery_id)
        if earlier is not None and earlier.review_id is not None:
            first = session.get_one(ReviewRow, earlier.review_id)
            if first.status != "failed":
                return first
        review = add_review(session, new) if new else None
        count(session, "deliveries", "queued")
        session.merge(
            DeliveryRow(
                id=delivery_id,
                received_at=now(session),
                event=event,
                outcome="queued",
                reason=None,
                review_id=review and review.id,
            )
        )
        return review


def _accept_as_first(
    database: Database,
    delivery_id: str,
    event: str,
    new: NewReview | None,
    errands: Sequence[NewErrand],
) -> ReviewRow | None:
    """Looks nothing up, as nearly every delivery is new and GitHub is waiting."""
    with database.writing() as session:
        moment, connection = now(session), session.connection()
        review = review_columns(new, moment) if new else None
        if review:
            connection.execute(_INSERT_REVIEW, review)
        delivery = {"id": delivery_id, "received_at": moment, "event": event, "outcome": "queued"}
        connection.execute(_INSERT_DELIVERY, {**delivery, "review_id": review and review["id"]})
        count(session, "deliveries", "queued")
        if errands:
            connection.execute(_INSERT_ERRAND, [errand_columns(each, moment) for each in errands])
    return ReviewRow(**review) if review else None


def note_delivery(
    database: Database, delivery_id: str, event: str, outcome: Outcome, reason: str
) -> None:
    """For one that starts no review."""
    with database.writing(lock=f"delivery {delivery_id}") as session:
        if session.get(DeliveryRow, delivery_id) is None:
            count(session, "deliveries", outcome)
            session.add(
                DeliveryRow(
                    id=delivery_id,
                    received_at=now(session),
                    event=event,
                    outcome=outcome,
                    reason=reason,
                )
            )
