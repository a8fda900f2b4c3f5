"""Deletes a repository's rows: first all that work could build on, then its reviews in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from sqlalchemy import CompoundSelect, delete, exists, func, select, union, update
from sqlalchemy.orm import Session

from analyzers.render.counts import counted
from storage.audit import AuditEntry, add_audit_entry
from storage.bench_tables import BenchCaseRow, BenchScoreRow
from storage.database import Database, now, share_lock, take_lock
from storage.errands import NewErrand, add_errand
from storage.feedback_tables import AuditRow, ErrandRow, LearningRow, VerdictRow
from storage.leases import purge_lock
from storage.pull_tables import PullFindingRow, PullRow
from storage.spending import SpendingRow
from storage.tables import (
    UNFINISHED,
    DeliveryRow,
    FindingRow,
    ModelCallRow,
    PurgeRow,
    RepositoryRow,
    ReviewRow,
    WarmUpRow,
)

_REVIEWS_A_BATCH = 20
# Longer than any job, errand or fetch that was under way can last.
_SETTLING = timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class Holdings:
    """What is stored of one repository."""

    reviews: int
    findings: int
    model_calls: int
    verdicts: int
    learnings: int
    benchmark_cases: int
    """Those of the reviews that are part of a benchmark run."""

    def __str__(self) -> str:
        counts = (
            counted(number, name.removesuffix("s").replace("_", " "))
            for name, number in vars(self).items()
            if number
        )
        return ", ".join(counts) or "no review"


def holdings_of(database: Database, repository: str) -> Holdings:
    with database.reading() as session:
        return _holdings(session, repository)


def is_known(database: Database, repository: str) -> bool:
    """It has data, or has been purged before."""
    entry = exists().where(AuditRow.repository == repository, AuditRow.action == "purged")
    with database.reading() as session:
        was_purged = session.scalar(select(entry))
    return was_purged or repository in stored_repositories(database)


def stored_repositories(database: Database) -> set[str]:
    names: CompoundSelect[str | None] = union(
        select(ReviewRow.repository),
        select(PullRow.repository),
        select(ErrandRow.repository).where(ErrandRow.pull_number.is_not(None)),
        select(func.lower(WarmUpRow.repository)),
    )
    with database.reading() as session:
        return set(filter(None, session.scalars(names)))


def repositories_through(database: Database, installation_id: int) -> set[str]:
    """Those for which the installation has sent a delivery."""
    names: CompoundSelect[str | None] = union(
        select(ReviewRow.repository).where(ReviewRow.installation_id == installation_id),
        select(func.lower(WarmUpRow.repository)).where(
            WarmUpRow.installation_id == installation_id
        ),
        select(ErrandRow.repository).where(
            ErrandRow.installation_id == installation_id, ErrandRow.pull_number.is_not(None)
        ),
    )
    with database.reading() as session:
        return set(filter(None, session.scalars(names)))


def last_installation_of(database: Database, repository: str) -> int | None:
    """That of its newest review. After a transfer it need not be the highest."""
    through = select(ReviewRow.installation_id).where(
        ReviewRow.repository == repository, ReviewRow.installation_id.is_not(None)
    )
    with database.reading() as session:
        return session.scalar(through.order_by(ReviewRow.created_at.desc()).limit(1))


def begin_purge(
    database: Database, repository: str, actor: str | None, reason: str | None
) -> Holdings:
    """After this no work on it goes on, and an errand sees to it that the rest is deleted."""
    with database.writing(purge_lock(repository)) as session:
        holdings = _holdings(session, repository)
        fence_off(session, repository)
        _stop_reviews(session, repository)
        its_errands = delete(ErrandRow).where(ErrandRow.repository == repository)
        session.execute(its_errands.where(ErrandRow.kind != "purge"))
        for table in (PullFindingRow, PullRow, LearningRow, SpendingRow):
            session.execute(delete(table).where(table.repository == repository))
        session.execute(delete(WarmUpRow).where(func.lower(WarmUpRow.repository) == repository))
        session.execute(delete(RepositoryRow).where(RepositoryRow.name == repository))
        # Who did what stays. The words quote findings, and people who quote code.
        entries = update(AuditRow).where(
            AuditRow.repository == repository, AuditRow.action != "purged"
        )
        session.execute(entries.values(subject=None, reason=None))
        entry = AuditEntry(
            action="purged",
            repository=repository,
            actor=actor,
            subject=str(holdings),
            reason=reason,
        )
        add_audit_entry(session, entry)
        # In the payload, as an errand's own `repository` is stored in lower case.
        rest = NewErrand(kind="purge", repository=repository, payload={"repository": repository})
        add_errand(session, rest)
        return holdings


def fence_off(session: Session, repository: str) -> None:
    """Work that is under way can store no more, and each worker clears its cache of the name."""
    session.merge(PurgeRow(repository=repository, id=uuid4().hex, created_at=now(session)))


def is_being_purged(session: Session, repository: str) -> bool:
    is_unfinished = (ErrandRow.kind == "purge") & ErrandRow.status.in_(UNFINISHED)
    errand = exists().where(is_unfinished, ErrandRow.repository == repository.lower())
    return bool(session.scalar(select(errand)))


def delete_purged_reviews(database: Database, repository: str) -> Iterator[int]:
    """Gives their number after each transaction. Those asked for since the purge began stay."""
    while True:
        with database.writing() as session:
            # Once another has finished the purge, other data may be moved to the name.
            share_lock(session, purge_lock(repository))
            take_lock(session, f"purging {repository}")
            if not is_being_purged(session, repository):
                return
            began_at = session.get_one(PurgeRow, repository).created_at
            purged = select(ReviewRow.id).where(
                ReviewRow.repository == repository, ReviewRow.created_at <= began_at
            )
            review_ids = session.scalars(purged.limit(_REVIEWS_A_BATCH)).all()
            if not review_ids:
                return
            _delete_reviews(session, review_ids)
        yield len(review_ids)


def last_purged_at(database: Database) -> datetime | None:
    """A move to another name counts too."""
    with database.reading() as session:
        return session.scalar(select(func.max(PurgeRow.created_at)))


def latest_purges(database: Database) -> dict[str, str]:
    """The id of each, by repository."""
    with database.reading() as session:
        return {row.repository: row.id for row in session.scalars(select(PurgeRow))}


def unsettled_purges(database: Database) -> Sequence[str]:
    """The repositories whose caches only work that a purge stopped can have filled since."""
    is_reviewed_again = exists().where(
        ReviewRow.repository == PurgeRow.repository, ReviewRow.created_at > PurgeRow.created_at
    )
    with database.reading() as session:
        is_recent = PurgeRow.created_at > now(session) - _SETTLING
        names = select(PurgeRow.repository).where(is_recent, ~is_reviewed_again)
        return session.scalars(names).all()


def _holdings(session: Session, repository: str) -> Holdings:
    def of_reviews(table: type[FindingRow | ModelCallRow | VerdictRow | BenchCaseRow]) -> int:
        its_reviews = select(ReviewRow.id).where(ReviewRow.repository == repository)
        return session.scalars(select(func.count()).where(table.review_id.in_(its_reviews))).one()

    def named(table: type[ReviewRow | LearningRow]) -> int:
        return session.scalars(select(func.count()).where(table.repository == repository)).one()

    return Holdings(
        reviews=named(ReviewRow),
        findings=of_reviews(FindingRow),
        model_calls=of_reviews(ModelCallRow),
        verdicts=of_reviews(VerdictRow),
        learnings=named(LearningRow),
        benchmark_cases=of_reviews(BenchCaseRow),
    )


def _stop_reviews(session: Session, repository: str) -> None:
    """Also those that wait for the model, and those that somebody could retry."""
    could_run = update(ReviewRow).where(
        ReviewRow.repository == repository,
        ReviewRow.status.in_(("queued", "running", "partial", "failed")),
    )
    session.execute(
        could_run.values(
            status="superseded", lease=None, posting=False, waits_for=None, finished_at=now(session)
        )
    )


def _delete_reviews(session: Session, review_ids: Sequence[str]) -> None:
    # A delivery that is not in the log would be asked for again, and bring its review back.
    deliveries = update(DeliveryRow).where(DeliveryRow.review_id.in_(review_ids))
    session.execute(deliveries.values(review_id=None, reason="its repository was purged"))
    runs = select(BenchCaseRow.run_name).where(BenchCaseRow.review_id.in_(review_ids))
    session.execute(delete(BenchScoreRow).where(BenchScoreRow.run_name.in_(runs)))
    session.execute(delete(ReviewRow).where(ReviewRow.id.in_(review_ids)))
