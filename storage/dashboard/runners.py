"""The processes that run jobs. Each shows itself now and then, so that a silent one is noticed."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, select

from analyzers.version import VERSION
from retrieval.cache.disk import Room
from storage.counters import fold_counts
from storage.dashboard_tables import RunnerRow
from storage.database import Database, now
from storage.tables import ReviewRow

SHOW_SECONDS = 10
_SILENCE = timedelta(seconds=3 * SHOW_SECONDS)
_REMEMBERED = timedelta(days=1)


class RunnerState(NamedTuple):
    name: str
    version: str
    slots: int
    running: int
    seen_at: datetime
    is_live: bool
    room: Room | None


def note_runner(database: Database, name: str, slots: int, room: Room | None = None) -> None:
    """Also folds the counters, which wants the same rhythm and one process at a time."""
    free_bytes, disk_bytes = room or (None, None)
    with database.writing(lock="runners") as session:
        moment = now(session)
        row = RunnerRow(name=name, version=VERSION, slots=slots, seen_at=moment)
        row.free_bytes, row.disk_bytes = free_bytes, disk_bytes
        session.merge(row)
        session.execute(delete(RunnerRow).where(RunnerRow.seen_at < moment - _REMEMBERED))
        fold_counts(session)


def forget_runner(database: Database, name: str) -> None:
    with database.writing(lock="runners") as session:
        session.execute(delete(RunnerRow).where(RunnerRow.name == name))


def list_runners(database: Database) -> list[RunnerState]:
    """One that was killed stays for a day, as not live."""
    running = (
        select(func.count())
        .where(ReviewRow.status == "running", ReviewRow.runner == RunnerRow.name)
        .scalar_subquery()
    )
    with database.reading() as session:
        lately = now(session) - _SILENCE
        return [
            RunnerState(
                name=row.name,
                version=row.version,
                slots=row.slots,
                running=count,
                seen_at=row.seen_at,
                is_live=row.seen_at > lately,
                room=Room(row.free_bytes or 0, row.disk_bytes) if row.disk_bytes else None,
            )
            for row, count in session.execute(select(RunnerRow, running).order_by(RunnerRow.name))
        ]
