"""The repositories that wait to be indexed."""

from sqlalchemy import select

from storage.database import Database, now
from storage.tables import WarmUpRow


def request_warm_up(database: Database, repository: str, installation_id: int | None) -> None:
    with database.writing(lock=f"warm-up {repository}") as session:
        if session.get(WarmUpRow, repository) is None:
            session.add(
                WarmUpRow(
                    repository=repository, installation_id=installation_id, created_at=now(session)
                )
            )


def take_warm_up(database: Database) -> WarmUpRow | None:
    """Removes the oldest. It needs no lease: if it is lost, the next review does the parsing."""
    oldest = select(WarmUpRow).order_by(WarmUpRow.created_at).limit(1)
    with database.writing() as session:
        row = session.scalar(oldest.with_for_update(skip_locked=True))
        if row is not None:
            session.delete(row)
        return row
