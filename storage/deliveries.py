"""Logs each webhook delivery once, together with the review that it asks for."""

from storage.database import Database, now
from storage.reviews import NewReview, add_review
from storage.tables import DeliveryRow, Outcome, ReviewRow


def accept_delivery(database: Database, delivery_id: str, event: str, new: NewReview) -> ReviewRow:
    """A redelivery gives the first review again, or a new one if that has failed."""
    with database.writing(lock=f"delivery {delivery_id}") as session:
        earlier = session.get(DeliveryRow, delivery_id)
        if earlier is not None and earlier.review_id is not None:
            review = session.get_one(ReviewRow, earlier.review_id)
            if review.status != "failed":
                return review
        review = add_review(session, new)
        session.merge(
            DeliveryRow(
                id=delivery_id,
                received_at=review.created_at,
                event=event,
                outcome="queued",
                reason=None,
                review_id=review.id,
            )
        )
        return review


def note_delivery(
    database: Database, delivery_id: str, event: str, outcome: Outcome, reason: str
) -> None:
    """For one that starts no review."""
    with database.writing(lock=f"delivery {delivery_id}") as session:
        if session.get(DeliveryRow, delivery_id) is None:
            session.add(
                DeliveryRow(
                    id=delivery_id,
                    received_at=now(session),
                    event=event,
                    outcome=outcome,
                    reason=reason,
                )
            )
