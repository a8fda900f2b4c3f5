"""The tables of errands and feedback. A change here needs a revision in `migrations/versions`."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.columns import SERIAL, AnyJson, AnyText
from storage.tables import Table

ErrandStatus = Literal["queued", "running", "done", "failed"]
VerdictKind = Literal[
    "addressed",
    "fix_applied",
    "dismissed",
    "restored",
    "ignored",
    "useful",
    "wrong",
    "resolved",
    "unresolved",
]
VerdictSource = Literal["push", "merge", "command", "reply", "reaction", "thread", "api"]
AuditAction = Literal[
    "waived",
    "waiver_refused",
    "dismissed",
    "restored",
    "paused",
    "resumed",
    "learning_deleted",
    "token_created",
    "token_revoked",
    "app_registered",
    "app_changed",
    "purged",
]


class ErrandRow(Table):
    """A small task that is not a review, such as answering a comment."""

    __tablename__ = "errands"
    __table_args__ = (
        Index("errands_by_status", "status", "repository", "pull_number", "kind"),
        Index("errands_by_age", "status", "due_at"),
    )

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    kind: Mapped[str]
    status: Mapped[ErrandStatus] = mapped_column(AnyText)
    key: Mapped[str | None] = mapped_column(unique=True)
    repository: Mapped[str]
    repository_id: Mapped[int | None] = mapped_column(BigInteger)
    """GitHub's, if a delivery asked for the errand."""
    pull_number: Mapped[int | None] = mapped_column(BigInteger)
    installation_id: Mapped[int | None] = mapped_column(BigInteger)
    created_at: Mapped[datetime]
    due_at: Mapped[datetime]
    """When a queued errand may start, or the lease of a running one ends."""
    attempts: Mapped[int] = mapped_column(default=0)
    runner: Mapped[str | None]
    lease: Mapped[str | None]
    error: Mapped[str | None]
    payload: Mapped[dict[str, Any]] = mapped_column(AnyJson)
    delivery_id: Mapped[str | None] = mapped_column(index=True)


class VerdictRow(Table):
    """What became of a finding, or what somebody thought of it."""

    __tablename__ = "verdicts"
    __table_args__ = (
        Index("verdicts_by_repository", "repository", "id"),
        Index("verdicts_by_pull", "repository", "pull_number", "fingerprint"),
        # It covers the query for the rates, which so reads neither reviews nor findings.
        Index(
            "verdicts_for_rates",
            *("counted", "rule", "category", "model", "kind", "repository", "created_at"),
        ),
    )

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    created_at: Mapped[datetime]
    review_id: Mapped[str] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    repository: Mapped[str | None]
    pull_number: Mapped[int | None] = mapped_column(BigInteger)
    fingerprint: Mapped[str]
    rule: Mapped[str]
    category: Mapped[str]
    model: Mapped[str | None]
    """None for a static finding."""
    kind: Mapped[VerdictKind] = mapped_column(AnyText)
    source: Mapped[VerdictSource] = mapped_column(AnyText)
    counted: Mapped[bool]
    """Set on one outcome and one opinion of a finding in a pull request: those that hold now."""
    waives: Mapped[bool]
    """A dismissal by a maintainer other than the author. No other lifts a gate."""
    actor: Mapped[str | None]
    reason: Mapped[str | None]


class LearningRow(Table):
    """A finding that a maintainer dismissed, and why."""

    __tablename__ = "learnings"
    __table_args__ = (
        Index("learnings_by_repository", "repository", "id"),
        # Else SQLite gives a deleted learning's id to the next, and a repeated DELETE takes that.
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    created_at: Mapped[datetime]
    repository: Mapped[str]
    pull_number: Mapped[int] = mapped_column(BigInteger)
    actor: Mapped[str]
    path: Mapped[str]
    rule: Mapped[str]
    title: Mapped[str]
    code: Mapped[str]
    reason: Mapped[str]


class AuditRow(Table):
    """It refers to no other table, so that it outlives what it tells of."""

    __tablename__ = "audit_log"
    __table_args__ = (Index("audit_log_by_repository", "repository", "id"),)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    created_at: Mapped[datetime]
    action: Mapped[AuditAction] = mapped_column(AnyText)
    repository: Mapped[str | None]
    """None for a token or the App."""
    pull_number: Mapped[int | None] = mapped_column(BigInteger)
    actor: Mapped[str | None]
    """A login on GitHub, or `token:NAME`. None for the command line."""
    fingerprint: Mapped[str | None]
    subject: Mapped[str | None]
    """The finding, learning, token or App, in words."""
    reason: Mapped[str | None]
