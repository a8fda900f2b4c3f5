"""The search of GitHub's log for deliveries that never arrived, and those that it found."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import BigInteger, delete, exists, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from storage.database import Database, now
from storage.leases import LeaseLost
from storage.tables import DeliveryRow, Table


class SearchRow(Table):
    __tablename__ = "delivery_searches"

    app_id: Mapped[str] = mapped_column(primary_key=True)
    runner: Mapped[str | None]
    """The one that is searching."""
    due_at: Mapped[datetime]
    """When the next search may start, or the turn of the present one ends."""
    searched_to: Mapped[datetime | None]
    """The log has been read up to this, by GitHub's clock."""
    newest_seen: Mapped[datetime | None]
    """Where the search began that is still on its way back to `searched_to`."""
    next_page: Mapped[str | None]


class MissedRow(Table):
    __tablename__ = "missed_deliveries"

    guid: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger)
    """By which GitHub is asked to send it again."""
    sent_at: Mapped[datetime]
    requests: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime]


@dataclass(frozen=True)
class Search:
    """The turn to search. Every method raises `LeaseLost` once another runner has it."""

    database: Database
    app_id: str
    runner: str
    duration: timedelta

    @contextmanager
    def holding(self) -> Iterator[tuple[Session, SearchRow]]:
        with self.database.writing() as session:
            row = session.get_one(SearchRow, self.app_id, with_for_update=True)
            if row.runner != self.runner:
                raise LeaseLost("the search for missed deliveries")
            row.due_at = now(session) + self.duration
            yield session, row

    def renew(self) -> None:
        with self.holding():
            pass

    def position(self) -> SearchRow:
        with self.holding() as (_, row):
            return row

    def note_page(
        self, missed: Sequence[MissedRow], newest: datetime | None, next_page: str | None
    ) -> None:
        among = select(DeliveryRow.id).where(DeliveryRow.id.in_([each.guid for each in missed]))
        with self.holding() as (session, row):
            arrived = set(session.scalars(among))
            for each in missed:
                if each.guid not in arrived and session.get(MissedRow, each.guid) is None:
                    each.due_at = now(session)
                    session.add(each)
            row.newest_seen, row.next_page = row.newest_seen or newest, next_page
            if next_page is None:
                row.searched_to, row.newest_seen = row.newest_seen or row.searched_to, None

    def start_over(self) -> None:
        with self.holding() as (_, row):
            row.newest_seen, row.next_page = None, None

    def due(self, limit: int) -> Sequence[MissedRow]:
        """Those that still have not arrived, in the order in which they were sent."""
        has_arrived = exists().where(DeliveryRow.id == MissedRow.guid)
        with self.holding() as (session, _):
            session.execute(delete(MissedRow).where(has_arrived))
            due = select(MissedRow).where(MissedRow.due_at <= now(session))
            in_order = due.order_by(MissedRow.sent_at, MissedRow.number)
            return session.scalars(in_order.limit(limit)).all()

    def note_request(self, guid: str, again_after: timedelta) -> None:
        with self.holding() as (session, _):
            row = session.get_one(MissedRow, guid)
            row.requests, row.due_at = row.requests + 1, now(session) + again_after

    def forget(self, guid: str) -> None:
        with self.holding() as (session, _):
            session.execute(delete(MissedRow).where(MissedRow.guid == guid))

    def end(self, next_after: timedelta) -> None:
        with self.holding() as (session, row):
            row.runner, row.due_at = None, now(session) + next_after


def begin_search(
    database: Database, app_id: str, runner: str, duration: timedelta, *, early: bool = False
) -> Search | None:
    """None while another runner is searching or, unless `early`, before the next one is due."""
    with database.writing(lock="delivery search", brief=True) as session:
        moment = now(session)
        row = session.get(SearchRow, app_id, with_for_update=True)
        row = row or SearchRow(app_id=app_id, due_at=moment)
        if row.due_at > moment and not (early and row.runner in (None, runner)):
            return None
        row.runner, row.due_at = runner, moment + duration
        session.add(row)
        return Search(database, app_id, runner, duration)
