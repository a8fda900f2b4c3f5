"""Pages through tables by the last row seen, which stays quick however far back that is."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from sqlalchemy import Tuple, literal, select, tuple_

from storage.columns import AnyText, UtcTime
from storage.database import Database
from storage.feedback_tables import AuditRow, LearningRow, VerdictRow
from storage.scope import Scope

Row = TypeVar("Row", VerdictRow, LearningRow, AuditRow)


def position_at(moment: datetime, row_id: str) -> Tuple:
    """To compare with a table's time and id, by which its rows are ordered."""
    return tuple_(literal(moment, UtcTime), literal(row_id, AnyText))


def list_rows(
    database: Database,
    table: type[Row],
    *,
    scope: Scope,
    limit: int,
    with_unowned: bool = True,
    repository: str | None = None,
    pull_number: int | None = None,
    before: int | None = None,
) -> Sequence[Row]:
    """The newest first. `before` is the last id of the previous page.

    Rows that belong to no repository are in no limited scope, whatever `with_unowned` says.
    """
    query = select(table).where(scope.admits(table.repository))
    query = query.order_by(table.id.desc()).limit(limit)
    if not with_unowned:
        query = query.where(table.repository.is_not(None))
    if repository is not None:
        query = query.where(table.repository == repository)
    if pull_number is not None:
        query = query.where(table.pull_number == pull_number)
    if before is not None:
        query = query.where(table.id < before)
    with database.reading() as session:
        return session.scalars(query).all()
