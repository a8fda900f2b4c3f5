"""The tables. A change here needs a revision in `migrations/versions`."""

from datetime import datetime
from typing import Any, Literal, get_args

from sqlalchemy import BigInteger, Double, ForeignKey, Index, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from storage.columns import SERIAL, AnyJson, AnyText, UtcTime

Status = Literal["queued", "running", "complete", "partial", "failed", "superseded", "skipped"]
STATUSES: tuple[Status, ...] = get_args(Status)
UNFINISHED: tuple[Status, ...] = ("queued", "running")
Outcome = Literal["queued", "ignored", "refused"]
Service = Literal["model", "github"]


class Table(DeclarativeBase):
    # Constraints are named, so that a later revision can alter them on both databases.
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_name)s_key",
            "ix": "%(table_name)s_by_%(column_0_name)s",
        }
    )
    type_annotation_map = {str: AnyText, datetime: UtcTime, float: Double}  # noqa: RUF012


class ReviewRow(Table):
    """A review, which is also the job that makes it."""

    __tablename__ = "reviews"
    __table_args__ = (
        Index("reviews_by_time", "created_at", "id"),
        Index("reviews_by_status", "status", "created_at", "id"),
        Index("reviews_by_repository", "repository", "created_at", "id"),
        Index("reviews_by_repository_and_status", "repository", "status", "created_at", "id"),
        Index("reviews_by_pull", "repository", "pull_number", "created_at"),
        Index("reviews_by_claim", "repository", "claimed_at"),
        Index("reviews_by_turn", "waits_for", "status", "repository", "due_at", "attempts"),
        Index("reviews_by_expiry", "expired_at", "finished_at"),
        Index("reviews_by_prompt_expiry", "prompts_expired_at", "finished_at"),
        Index("reviews_by_installation", "installation_id", "repository"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    status: Mapped[Status] = mapped_column(AnyText)

    repository: Mapped[str | None]
    """`owner/name` on GitHub, another remote's URL, or a folder. None for a diff."""
    repository_id: Mapped[int | None] = mapped_column(BigInteger)
    """GitHub's: from the delivery, or once the pull request or the URL has been looked up."""
    pull_number: Mapped[int | None] = mapped_column(BigInteger)
    installation_id: Mapped[int | None] = mapped_column(BigInteger)
    base: Mapped[str | None]
    head: Mapped[str | None]
    profile: Mapped[str]
    strategy: Mapped[str]
    model: Mapped[str | None]
    input_tokens: Mapped[int] = mapped_column(BigInteger, default=0)
    """Spent in all attempts, also those that gave no report."""
    output_tokens: Mapped[int] = mapped_column(BigInteger, default=0)

    created_at: Mapped[datetime]
    due_at: Mapped[datetime]
    """A queued review does not start before this."""
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    attempts: Mapped[int] = mapped_column(default=0)
    runner: Mapped[str | None]
    """The process that claimed it last."""
    lease: Mapped[str | None]
    """New for each attempt. Only its holder may write."""
    lease_expires_at: Mapped[datetime | None]
    posting: Mapped[bool] = mapped_column(default=False)
    """It has the turn to write to its pull request."""
    claimed_at: Mapped[datetime | None]
    """When its latest attempt began."""
    waits_for: Mapped[Service | None] = mapped_column(AnyText)
    """An outage left work undone, which is taken up at `due_at` or on recovery."""
    waiting_since: Mapped[datetime | None]
    """When its run of outages and rate limits began."""
    found_down: Mapped[Service | None] = mapped_column(AnyText)
    """Stays when the wait is ended by another review's success, so that a relapse shows."""

    expired_at: Mapped[datetime | None]
    """When its report, diff and fixes were deleted for their age."""
    prompts_expired_at: Mapped[datetime | None]
    """The same for its prompts and replies. A later call clears it."""

    idempotency_key: Mapped[str | None] = mapped_column(unique=True)
    body_hash: Mapped[str | None]

    # The long columns come last, as SQLite reads through a row to reach a later column.
    title: Mapped[str]
    error: Mapped[str | None]
    report: Mapped[dict[str, Any] | None] = mapped_column(AnyJson, deferred=True)
    request: Mapped[dict[str, Any]] = mapped_column(AnyJson, deferred=True)


class FindingRow(Table):
    __tablename__ = "findings"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    review_id: Mapped[str] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    fingerprint: Mapped[str] = mapped_column(index=True)
    path: Mapped[str]
    start_line: Mapped[int] = mapped_column(BigInteger)
    end_line: Mapped[int] = mapped_column(BigInteger)
    side: Mapped[str]
    category: Mapped[str]
    severity: Mapped[str] = mapped_column(index=True)
    confidence: Mapped[float]
    cwe: Mapped[int | None] = mapped_column(BigInteger)
    rule: Mapped[str]
    source: Mapped[str]
    placement: Mapped[str]
    title: Mapped[str]
    explanation: Mapped[str]
    evidence: Mapped[list[dict[str, Any]]] = mapped_column(AnyJson)

    fix: Mapped["FixRow | None"] = relationship()


class FixRow(Table):
    __tablename__ = "fixes"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    finding_id: Mapped[int] = mapped_column(
        ForeignKey("findings.id", ondelete="CASCADE"), index=True
    )
    comment: Mapped[str]
    checks: Mapped[list[dict[str, Any]]] = mapped_column(AnyJson)
    patch: Mapped[str]


class ModelCallRow(Table):
    __tablename__ = "model_calls"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    review_id: Mapped[str] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[datetime]
    key: Mapped[str] = mapped_column(index=True)
    purpose: Mapped[str]
    model: Mapped[str]
    prompt_version: Mapped[str]
    input_tokens: Mapped[int] = mapped_column(BigInteger)
    cached_tokens: Mapped[int] = mapped_column(BigInteger)
    output_tokens: Mapped[int] = mapped_column(BigInteger)
    seconds: Mapped[float]
    reused: Mapped[bool]
    error: Mapped[str | None]
    reply: Mapped[str | None]
    system: Mapped[str]
    prompt: Mapped[str]


class DeliveryRow(Table):
    """A webhook delivery with a good signature, and what became of it."""

    __tablename__ = "deliveries"

    id: Mapped[str] = mapped_column(primary_key=True)
    """From `X-GitHub-Delivery`, which a redelivery repeats."""
    received_at: Mapped[datetime] = mapped_column(index=True)
    event: Mapped[str]
    outcome: Mapped[Outcome] = mapped_column(AnyText)
    reason: Mapped[str | None]
    review_id: Mapped[str | None] = mapped_column(
        ForeignKey("reviews.id", ondelete="CASCADE"), index=True
    )


class WarmUpRow(Table):
    """A repository whose default branch is indexed after each push. Many pushes make one row."""

    __tablename__ = "warm_ups"

    repository: Mapped[str] = mapped_column(primary_key=True)
    """`owner/name`, as GitHub spells it."""
    installation_id: Mapped[int | None] = mapped_column(BigInteger)
    created_at: Mapped[datetime]
    taken_at: Mapped[datetime | None]
    """None while it waits. The row stays, as the only sign that a worker may hold the code."""


class RepositoryRow(Table):
    """Which of GitHub's repositories it is whose rows are stored under a name."""

    __tablename__ = "repositories"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    """GitHub's."""
    name: Mapped[str] = mapped_column(unique=True)


class PurgeRow(Table):
    """When a name was last purged or given up, by which every worker knows to clear its cache."""

    __tablename__ = "purges"

    repository: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str]
    """New for each purge."""
    created_at: Mapped[datetime]
