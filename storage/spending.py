"""Tokens that are spent or set aside, so that a budget holds across processes."""

from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, delete, func, select, update
from sqlalchemy.orm import Mapped, Session, aliased, mapped_column

from storage.database import Database, now
from storage.tables import Table

_KEPT = timedelta(days=30)


class SpendingRow(Table):
    __tablename__ = "spending"

    repository: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    """In UTC."""
    spender: Mapped[str] = mapped_column(primary_key=True)
    """The id of a review, or of other work that asks the model."""
    tokens: Mapped[int] = mapped_column(BigInteger)


class Reservation(NamedTuple):
    day: date
    tokens: int


class Refusal(NamedTuple):
    scope: Literal["review", "day"]
    limit: int


@dataclass(frozen=True)
class Account:
    database: Database
    repository: str
    spender: str

    def reserve(
        self, tokens: int, per_review: int | None, per_day: int | None
    ) -> Reservation | Refusal:
        """Counts the tokens as spent, unless that would pass a limit."""
        with self.database.writing(self._lock) as session:
            today = now(session).astimezone(UTC).date()
            own, todays = SpendingRow.spender == self.spender, SpendingRow.day == today
            if per_review is not None and self._sum(session, own) + tokens > per_review:
                return Refusal("review", per_review)
            if per_day is not None and self._sum(session, todays) + tokens > per_day:
                return Refusal("day", per_day)
            self._row(session, today).tokens += tokens
            return Reservation(today, tokens)

    def settle(self, reservation: Reservation, spent: int) -> None:
        """Replaces the estimate with what the call really cost."""
        with self.database.writing(self._lock) as session:
            row = update(SpendingRow).filter_by(
                repository=self.repository, day=reservation.day, spender=self.spender
            )
            session.execute(row.values(tokens=SpendingRow.tokens + spent - reservation.tokens))

    @property
    def _lock(self) -> str:
        return f"spending {self.repository}"

    def _sum(self, session: Session, condition: ColumnElement[bool]) -> int:
        total = select(func.sum(SpendingRow.tokens)).where(
            SpendingRow.repository == self.repository, condition
        )
        return int(session.scalar(total) or 0)

    def _row(self, session: Session, day: date) -> SpendingRow:
        row = session.get(SpendingRow, (self.repository, day, self.spender))
        if row is None:
            own = delete(SpendingRow).where(SpendingRow.repository == self.repository)
            session.execute(own.where(SpendingRow.day < day - _KEPT))
            row = SpendingRow(repository=self.repository, day=day, spender=self.spender, tokens=0)
            session.add(row)
        return row


def move_spending(session: Session, old: str, new: str) -> None:
    """A review that stayed behind at an earlier move has spent under both names."""
    there = aliased(SpendingRow)
    is_same = (there.day == SpendingRow.day) & (there.spender == SpendingRow.spender)
    pairs = select(SpendingRow, there).join(there, is_same & (there.repository == new))
    for row, twin in session.execute(pairs.where(SpendingRow.repository == old)).all():
        twin.tokens += row.tokens
        session.delete(row)
    session.execute(update(SpendingRow).filter_by(repository=old).values(repository=new))
