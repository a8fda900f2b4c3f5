"""The audit log: who waived, paused, deleted or granted what. Only a purge takes words out."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from storage.database import Database, now
from storage.feedback_tables import AuditAction, AuditRow


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    action: AuditAction
    repository: str | None = None
    pull_number: int | None = None
    actor: str | None = None
    fingerprint: str | None = None
    subject: str | None = None
    reason: str | None = None


def add_audit_entry(session: Session, entry: AuditEntry) -> None:
    """In the transaction that does the deed, so that neither is stored without the other."""
    session.add(AuditRow(created_at=now(session), **vars(entry)))


def record_audit_entry(database: Database, entry: AuditEntry) -> None:
    with database.writing() as session:
        add_audit_entry(session, entry)
