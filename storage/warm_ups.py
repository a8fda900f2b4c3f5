"""The repositories that wait to be indexed."""

from sqlalchemy import select

from storage.database import Database, now
from storage.tables import WarmUpRow


def request_warm_up(database: Database, repository: str, installation_id: int | None) -> None:
    with database.writing(lock=f"warm-up {repository}") as session:
        row = session.get(WarmUpRow, repository, with_for_update=True)
        if row is None or row.taken_at is not None:
            row = row or WarmUpRow(repository=repository)
            row.installation_id, row.created_at, row.taken_at = installation_id, now(session), None
            session.add(row)


def take_warm_up(database: Database) -> WarmUpRow | None:
    """Gives the oldest. It needs no lease: if it is lost, the next review does the parsing."""
    oldest = select(WarmUpRow).filter_by(taken_at=None).order_by(WarmUpRow.created_at).limit(1)
    with database.writing() as session:
        row = session.scalar(oldest.with_for_update(skip_locked=True))
        if row is not None:
            row.taken_at = now(session)
        return row
