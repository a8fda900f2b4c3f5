"""Counts what happens, in the transaction that makes it happen. No deletion lowers a count.

An event adds a row of its own, so that no transaction waits for another. A runner folds them.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from sqlalchemy import delete, func, insert, select, tuple_
from sqlalchemy.orm import Mapped, Session, mapped_column

from analyzers.ports import ModelCall
from storage.bench_tables import is_live
from storage.columns import SERIAL, AnyText
from storage.tables import FindingRow, ReviewRow, Table

Timed = Literal["review_duration", "model_call_duration"]
Counted = Literal["reviews", "findings", "model_calls", "model_tokens", "errands", "deliveries"]
Counts = dict[str, dict[str, float]]
"""By name and label."""

BUCKETS: dict[Timed, tuple[float, ...]] = {
    "review_duration": (1, 5, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, float("inf")),
    "model_call_duration": (1, 2.5, 5, 10, 20, 30, 60, 120, 300, 600, float("inf")),
}
"""Upper bounds in seconds. A duration is counted under the first that holds it, and under SUM."""
SUM = "sum"


class CounterRow(Table):
    """A part of a count. A change here needs a revision in `migrations/versions`."""

    __tablename__ = "counters"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    name: Mapped[Counted | Timed] = mapped_column(AnyText)
    label: Mapped[str]
    amount: Mapped[float]


_INSERT = insert(CounterRow)
_SERIES = (CounterRow.name, CounterRow.label)


def count(session: Session, name: Counted, label: str, amount: int = 1) -> None:
    _add(session, [(name, label, amount)])


def count_ending(session: Session, review: ReviewRow) -> None:
    """Of a review that has just got its last status."""
    if not _is_live(session, review):
        return
    count(session, "reviews", review.status)
    if review.status in ("complete", "partial") and review.started_at and review.finished_at:
        seconds = (review.finished_at - review.started_at).total_seconds()
        _observe(session, "review_duration", seconds)
        own = select(FindingRow.severity, func.count()).where(FindingRow.review_id == review.id)
        found = session.execute(own.group_by(FindingRow.severity))
        _add(session, [("findings", severity, number) for severity, number in found])


def count_call(session: Session, review: ReviewRow, call: ModelCall) -> None:
    if not _is_live(session, review):
        return
    count(session, "model_calls", outcome_of(call))
    if not call.reused:
        count(session, "model_tokens", "input", call.input_tokens)
        count(session, "model_tokens", "output", call.output_tokens)
        _observe(session, "model_call_duration", call.seconds)


def outcome_of(call: ModelCall) -> str:
    return "reused" if call.reused else "failed" if call.error else "answered"


def read_counts(session: Session) -> Counts:
    counts: Counts = defaultdict(dict)
    sums = select(*_SERIES, func.sum(CounterRow.amount)).group_by(*_SERIES)
    for name, label, amount in session.execute(sums):
        counts[name][label] = amount
    return counts


def fold_counts(session: Session) -> None:
    """Leaves one row for each count. Transactions that fold must hold a common lock."""
    scattered = select(*_SERIES).group_by(*_SERIES).having(func.count() > 1)
    parts = delete(CounterRow).where(tuple_(*_SERIES).in_(scattered))
    sums: dict[tuple[str, str], float] = defaultdict(float)
    # Summing what was deleted, as a second query could see rows that came meanwhile.
    for name, label, amount in session.connection().execute(
        parts.returning(*_SERIES, CounterRow.amount)
    ):
        sums[name, label] += amount
    _add(session, [(name, label, amount) for (name, label), amount in sums.items()])


def _observe(session: Session, name: Timed, seconds: float) -> None:
    """The sum is in whole milliseconds, which add up alike in any order.

    Fractions could make it fall by a hair, and Prometheus takes any fall for a restart.
    """
    bound = next(bound for bound in BUCKETS[name] if seconds <= bound)
    _add(session, [(name, str(bound), 1), (name, SUM, round(max(seconds, 0) * 1000))])


def _add(session: Session, parts: Iterable[tuple[str, str, float]]) -> None:
    rows = [{"name": name, "label": label, "amount": n} for name, label, n in parts if n > 0]
    if rows:
        session.connection().execute(_INSERT, rows)


def _is_live(session: Session, review: ReviewRow) -> bool:
    return bool(session.scalar(select(is_live(ReviewRow.id)).where(ReviewRow.id == review.id)))
