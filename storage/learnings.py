"""What a repository's maintainers have taught: their reasons, and the fixes that they took."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from analyzers.memory import AcceptedFix, Learning, Memory
from storage.audit import AuditEntry, add_audit_entry
from storage.database import Database, now
from storage.feedback_tables import LearningRow, VerdictRow
from storage.findings import LoggedFinding
from storage.tables import FindingRow, FixRow

_MOST_LEARNINGS = 300
_MOST_FIXES = 100


def add_learning(session: Session, about: LoggedFinding, actor: str, reason: str) -> None:
    finding = about.finding
    session.add(
        LearningRow(
            created_at=now(session),
            repository=about.repository,
            pull_number=about.pull_number,
            actor=actor,
            path=finding.path,
            rule=finding.rule,
            title=finding.title,
            code=finding.code,
            reason=reason,
        )
    )


def unlearn(session: Session, dismissal: VerdictRow, about: LoggedFinding) -> None:
    """Deletes what the dismissal taught, if anything. `about` is from the dismissal's review."""
    finding = about.finding
    # Once the code has expired, so has the review that could tell the finding's words.
    is_same_text = (LearningRow.title == finding.title) & (LearningRow.code == finding.code)
    taught = select(LearningRow).where(
        LearningRow.repository == dismissal.repository,
        LearningRow.pull_number == dismissal.pull_number,
        LearningRow.actor == dismissal.actor,
        LearningRow.created_at >= dismissal.created_at,
        LearningRow.reason == dismissal.reason,
        LearningRow.path == finding.path,
        is_same_text | (LearningRow.code == ""),
    )
    if row := session.scalar(taught.order_by(LearningRow.id).limit(1)):
        session.delete(row)


def repository_of_learning(database: Database, learning_id: int) -> str | None:
    with database.reading() as session:
        return session.scalar(select(LearningRow.repository).where(LearningRow.id == learning_id))


def delete_learning(database: Database, learning_id: int, actor: str) -> bool:
    """False if there is none. The finding that it came from stays dismissed."""
    with database.writing() as session:
        row = session.get(LearningRow, learning_id, with_for_update=True)
        if row is None:
            return False
        session.delete(row)
        entry = AuditEntry(
            action="learning_deleted",
            repository=row.repository,
            pull_number=row.pull_number,
            actor=actor,
            subject=f"learning {row.id}: {row.title} ({row.path})",
        )
        add_audit_entry(session, entry)
        return True


def memory_of(database: Database, repository: str) -> Memory:
    with database.reading() as session:
        return Memory(
            learnings=_learnings(session, repository.lower()),
            accepted_fixes=_accepted_fixes(session, repository.lower()),
        )


def _learnings(session: Session, repository: str) -> tuple[Learning, ...]:
    taught = select(LearningRow).where(LearningRow.repository == repository)
    return tuple(
        Learning(path=row.path, rule=row.rule, title=row.title, code=row.code, reason=row.reason)
        for row in session.scalars(taught.order_by(LearningRow.id.desc()).limit(_MOST_LEARNINGS))
    )


def _accepted_fixes(session: Session, repository: str) -> tuple[AcceptedFix, ...]:
    judged = (FindingRow.review_id == VerdictRow.review_id) & (
        FindingRow.fingerprint == VerdictRow.fingerprint
    )
    applied = (
        select(FindingRow.rule, FindingRow.cwe, FixRow.comment, FixRow.patch)
        .select_from(VerdictRow)
        .join(FindingRow, judged)
        .join(FixRow)
        .where(VerdictRow.repository == repository)
        .where(VerdictRow.kind == "fix_applied", VerdictRow.counted)
    )
    newest = applied.order_by(VerdictRow.id.desc()).limit(_MOST_FIXES)
    return tuple(
        AcceptedFix(rule=rule, cwe=cwe, comment=comment, patch=patch)
        for rule, cwe, comment, patch in session.execute(newest)
    )
