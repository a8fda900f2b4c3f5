"""The encrypted diffs in reviews' requests, for a change of their key."""

from collections.abc import Iterator

from sqlalchemy import select

from storage.dashboard.retry import SEALED_SOURCE
from storage.database import Database
from storage.schema import lift_time_limits
from storage.tables import ReviewRow

_SEALED = ReviewRow.request[SEALED_SOURCE].as_string()


def sealed_diffs(database: Database) -> Iterator[tuple[str, str]]:
    """Each with its review's id. They are read one at a time, as they may be large."""
    having_one = select(ReviewRow.id).where(ReviewRow.repository.is_(None), _SEALED.is_not(None))
    with database.reading() as session:
        lift_time_limits(session.connection())
        review_ids = session.scalars(having_one).all()
    for review_id in review_ids:
        with database.reading() as session:
            sealed = session.scalar(select(_SEALED).where(ReviewRow.id == review_id))
        if sealed is not None:
            yield review_id, sealed


def replace_sealed_diff(database: Database, review_id: str, old: str, new: str) -> None:
    """Does nothing if `old` was dropped since it was read."""
    with database.writing() as session:
        review = session.get(ReviewRow, review_id, with_for_update=True)
        if review is not None and review.request.get(SEALED_SOURCE) == old:
            review.request = {**review.request, SEALED_SOURCE: new}
