"""The tables of benchmark runs. A change here needs a revision in `migrations/versions`."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, ForeignKey, exists
from sqlalchemy.orm import InstrumentedAttribute, Mapped, mapped_column, relationship

from storage.columns import AnyJson
from storage.tables import ReviewRow, Table


class BenchRunRow(Table):
    __tablename__ = "bench_runs"

    name: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[datetime]
    version: Mapped[str]
    """The release that began it."""
    reviewer: Mapped[str]
    """`pipeline` or `bare prompt`."""
    model: Mapped[str | None]
    prompt_version: Mapped[str | None]
    profile: Mapped[str | None]
    strategy: Mapped[str | None]


class BenchCaseRow(Table):
    """One record of a run's dataset, and its review."""

    __tablename__ = "bench_cases"

    run_name: Mapped[str] = mapped_column(
        ForeignKey("bench_runs.name", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True)
    review_id: Mapped[str] = mapped_column(
        ForeignKey("reviews.id", ondelete="CASCADE"), unique=True
    )
    record: Mapped[dict[str, Any]] = mapped_column(AnyJson)

    review: Mapped[ReviewRow] = relationship()


class BenchScoreRow(Table):
    """The latest score of a whole run by one judge."""

    __tablename__ = "bench_scores"

    run_name: Mapped[str] = mapped_column(
        ForeignKey("bench_runs.name", ondelete="CASCADE"), primary_key=True
    )
    judge: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[datetime]
    score: Mapped[dict[str, Any]] = mapped_column(AnyJson)


def is_live(review_id: InstrumentedAttribute[str]) -> ColumnElement[bool]:
    """Whatever lists or counts reviews, or their findings, must leave out those of benchmarks."""
    return ~exists().where(BenchCaseRow.review_id == review_id)
