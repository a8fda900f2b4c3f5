"""The dashboard's tables and indexes. A change here needs a revision in `migrations/versions`."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.feedback_tables import VerdictRow
from storage.tables import FindingRow, ReviewRow, Table


class DiffFileRow(Table):
    """One changed file of a review, with its secrets masked."""

    __tablename__ = "diff_files"

    review_id: Mapped[str] = mapped_column(
        ForeignKey("reviews.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    path: Mapped[str]
    """As the report spells it."""
    old_path: Mapped[str | None]
    """None for a file that is new."""
    deleted: Mapped[bool]
    added: Mapped[int] = mapped_column(BigInteger)
    removed: Mapped[int] = mapped_column(BigInteger)
    kept_lines: Mapped[int]
    abridged: Mapped[bool]
    """Some of its lines, or all, are left out."""
    hunks: Mapped[str] = mapped_column(deferred=True)
    """Lines of a unified diff. A header gives only the two first numbers: `@12 14`."""


class MergedPatchRow(Table):
    """All the fixes of a review as one patch. Merging needs the files, which only the job has."""

    __tablename__ = "merged_patches"

    review_id: Mapped[str] = mapped_column(
        ForeignKey("reviews.id", ondelete="CASCADE"), primary_key=True
    )
    patch: Mapped[str]


class RunnerRow(Table):
    """A process that runs jobs, as it last showed itself."""

    __tablename__ = "runners"

    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str]
    slots: Mapped[int]
    seen_at: Mapped[datetime]
    free_bytes: Mapped[int | None] = mapped_column(BigInteger)
    """On the fullest of its disks."""
    disk_bytes: Mapped[int | None] = mapped_column(BigInteger)


# It covers the query for the charts, which so reads no row with a report in it.
Index(
    "reviews_for_trends",
    *(ReviewRow.finished_at, ReviewRow.created_at, ReviewRow.status, ReviewRow.repository),
    *(ReviewRow.model, ReviewRow.input_tokens, ReviewRow.output_tokens, ReviewRow.id),
)
Index("findings_by_review_and_severity", FindingRow.review_id, FindingRow.severity)
Index("verdicts_by_kind", VerdictRow.kind, VerdictRow.id)
