"""What can still be told of a review whose content has expired."""

from collections.abc import Sequence

from sqlalchemy import select

from storage.database import Database
from storage.tables import FindingRow, ReviewRow


def expiry_notice(review: ReviewRow) -> str | None:
    if review.expired_at is None:
        return None
    return (
        f"The content of this review expired on {review.expired_at:%Y-%m-%d}: its report, code and"
        " fixes were deleted, as REVMEND_RETENTION_DAYS asks. Review the change again to see them."
    )


def remaining_findings(database: Database, review_id: str) -> Sequence[FindingRow]:
    """In the report's order."""
    findings = select(FindingRow).where(FindingRow.review_id == review_id).order_by(FindingRow.id)
    with database.reading() as session:
        return session.scalars(findings).all()
