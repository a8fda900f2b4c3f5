"""The tables of a pull request's life. A change here needs a revision in `migrations/versions`."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.columns import AnyJson, AnyText
from storage.tables import Table

PullState = Literal["open", "closed", "merged"]


class PullRow(Table):
    """A pull request on which revmend posts."""

    __tablename__ = "pulls"
    __table_args__ = (Index("pulls_by_head", "repository", "head"),)

    repository: Mapped[str] = mapped_column(primary_key=True)
    """`owner/name`, in lower case."""
    number: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    state: Mapped[PullState] = mapped_column(AnyText, default="open")
    paused: Mapped[bool] = mapped_column(default=False)
    author: Mapped[str | None]
    head: Mapped[str | None]
    review_id: Mapped[str | None] = mapped_column(
        ForeignKey("reviews.id", ondelete="SET NULL"), index=True
    )
    """The review that the summary shows."""
    writer: Mapped[str | None]
    """The lease of the errand that has the turn to write to the page."""
    writer_expires_at: Mapped[datetime | None]
    gate: Mapped[dict[str, Any] | None] = mapped_column(AnyJson)
    """As the base branch's config and the operator's policy last gave it. Empty for none."""
    sketches: Mapped[list[dict[str, Any]] | None] = mapped_column(AnyJson, deferred=True)
    """Hashes of the lines that were reviewed, which outlast a force-push."""


class PullFindingRow(Table):
    """A finding through all the heads of a pull request."""

    __tablename__ = "pull_findings"

    repository: Mapped[str] = mapped_column(primary_key=True)
    pull_number: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    """The one under which it was first reported."""
    comment_id: Mapped[int | None] = mapped_column(BigInteger)
    tracked: Mapped[dict[str, Any]] = mapped_column(AnyJson)


class PostingRow(Table):
    """How far a review has got on its pull request's page."""

    __tablename__ = "postings"

    review_id: Mapped[str] = mapped_column(
        ForeignKey("reviews.id", ondelete="CASCADE"), primary_key=True
    )
    preliminary: Mapped[bool] = mapped_column(default=False)
    """The stored report holds only the static results, which did not wait for the model."""
    concluded: Mapped[bool] = mapped_column(default=False)
    """Its check run has a conclusion."""
