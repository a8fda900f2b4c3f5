"""Keeps the logs of deliveries and errands from growing for ever."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import Text, cast, delete, select, update

from storage.database import Database, now
from storage.feedback_tables import ErrandRow
from storage.tables import DeliveryRow

LOGS_KEPT = timedelta(days=90)
"""Far longer than the week in which GitHub can deliver again, which these rows make harmless."""
_ROWS_A_BATCH = 500


def prune_logs(database: Database) -> Iterator[int]:
    """Gives the number of rows after each transaction, so that the caller can pause or stop."""
    with database.reading() as session:
        cutoff = now(session) - LOGS_KEPT
    old_rows = (
        (DeliveryRow, DeliveryRow.received_at < cutoff),
        (ErrandRow, ErrandRow.status.in_(("done", "failed")) & (ErrandRow.due_at < cutoff)),
    )
    for table, is_old in old_rows:
        batch = select(table.id).where(is_old).limit(_ROWS_A_BATCH)
        while True:
            # Most looks find nothing, and on SQLite a write would hold up the webhook.
            with database.reading() as session:
                ids = session.scalars(batch).all()
            if not ids:
                break
            with database.writing(lock="pruning") as session:
                session.execute(delete(table).where(table.id.in_(ids), is_old))
            yield len(ids)


def empty_failed_errands(database: Database, kept: timedelta) -> None:
    """Their payloads hold what people wrote, and replies that were never posted."""
    with database.reading() as session:
        is_old = (ErrandRow.status == "failed") & (ErrandRow.due_at < now(session) - kept)
        is_due = is_old & (cast(ErrandRow.payload, Text) != "{}")
        ids = session.scalars(select(ErrandRow.id).where(is_due).limit(_ROWS_A_BATCH)).all()
    if ids:
        with database.writing(lock="pruning") as session:
            session.execute(
                update(ErrandRow).where(ErrandRow.id.in_(ids), is_old).values(payload={})
            )
