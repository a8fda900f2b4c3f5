"""The registered App's credentials, which reach this module already encrypted."""

from collections.abc import Sequence

from sqlalchemy import select

from storage.access_tables import GitHubAppRow
from storage.audit import AuditEntry, add_audit_entry
from storage.database import Database, now


def store_app(database: Database, github_url: str, sealed: str, entry: AuditEntry) -> None:
    """In place of any earlier App on that GitHub."""
    with database.writing(lock="app") as session:
        session.merge(GitHubAppRow(github_url=github_url, created_at=now(session), sealed=sealed))
        add_audit_entry(session, entry)


def sealed_app(database: Database, github_url: str) -> str | None:
    with database.reading() as session:
        row = session.get(GitHubAppRow, github_url)
        return row.sealed if row else None


def sealed_apps(database: Database) -> Sequence[str]:
    with database.reading() as session:
        return session.scalars(select(GitHubAppRow.sealed)).all()


def githubs_with_an_app(database: Database) -> Sequence[str]:
    with database.reading() as session:
        return session.scalars(select(GitHubAppRow.github_url)).all()


def replace_sealed_app(
    database: Database, old: str, new: str, entry: AuditEntry | None = None
) -> bool:
    """False, and nothing is done, if the credentials have changed since `old` was read."""
    with database.writing(lock="app") as session:
        row = session.scalar(select(GitHubAppRow).where(GitHubAppRow.sealed == old))
        if row is None:
            return False
        row.sealed = new
        if entry:
            add_audit_entry(session, entry)
        return True
