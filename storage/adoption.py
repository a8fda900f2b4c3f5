"""Compares what a pull request's page shows with what is stored, and stores what is missing."""

from collections.abc import Iterable, Mapping

from sqlalchemy import exists, select

from analyzers.report import Finding
from storage.database import Database
from storage.feedback_tables import VerdictRow
from storage.findings import LoggedFinding
from storage.pull_tables import PostingRow
from storage.pulls import PullKey
from storage.tables import ReviewRow
from storage.verdicts import Dismissal, Verdict, record_verdict


def has_posted(database: Database, key: PullKey, head: str) -> bool:
    """Whether a stored review of this head has got as far as the page."""
    posted = exists().where(
        ReviewRow.repository == key.repository,
        ReviewRow.pull_number == key.number,
        ReviewRow.head == head,
        ReviewRow.report.is_not(None),
        PostingRow.review_id == ReviewRow.id,
    )
    with database.reading() as session:
        return bool(session.scalar(select(posted)))


def adopt_dismissals(
    database: Database,
    key: PullKey,
    review_id: str,
    findings: Iterable[Finding],
    dismissals: Mapping[str, Dismissal],
) -> None:
    """Leaves out those of which anything is stored: the page may not show a `restore` yet."""
    if not dismissals:
        return
    pleaded = select(VerdictRow.fingerprint).where(
        VerdictRow.repository == key.repository,
        VerdictRow.pull_number == key.number,
        VerdictRow.kind.in_(("dismissed", "restored")),
    )
    with database.reading() as session:
        unknown = dismissals.keys() - set(session.scalars(pleaded))
    for finding in findings:
        if finding.fingerprint in unknown:
            dismissal = dismissals[finding.fingerprint]
            about = LoggedFinding(
                finding=finding,
                fix=None,
                review_id=review_id,
                repository=key.repository,
                pull_number=key.number,
                head=None,
                model=None,
            )
            verdict = Verdict(
                kind="dismissed", source="command", actor=dismissal.actor, reason=dismissal.reason
            )
            record_verdict(database, about, verdict)
