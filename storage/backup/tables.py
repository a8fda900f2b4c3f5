"""The tables of any revision, as a database has them, and the counters that number their rows."""

from typing import Any

from sqlalchemy import JSON, Connection, DateTime, MetaData, Table, event, func, text

from storage.columns import UtcTime
from storage.schema import table_names

PASSING = frozenset(
    {"sessions", "sign_in_attempts", "runners", "model_tickets", "rate_limits", "counters"}
)
"""They tell of running processes and browsers. Restored, a session would outlive its sign-out."""


def tables_of(connection: Connection, revision: str) -> list[Table]:
    """Each comes after those that it refers to. Text stays as stored, alike on both databases."""
    metadata = MetaData()
    event.listen(metadata, "column_reflect", _use_portable_type)
    metadata.reflect(connection, only=sorted(table_names(revision)))
    return metadata.sorted_tables


def lock_tables(connection: Connection, tables: list[Table], mode: str) -> None:
    """SQLite's transaction covers the whole file already."""
    if connection.dialect.name == "postgresql":
        names = ", ".join(map(connection.dialect.identifier_preparer.format_table, tables))
        connection.exec_driver_sql(f"LOCK TABLE {names} IN {mode} MODE")


def last_id(connection: Connection, table: Table) -> int | None:
    """None where no counter is kept: SQLite mostly goes by the highest id in the table."""
    if connection.dialect.name == "sqlite":
        is_counted = _is_counted_by_sqlite(connection, table)
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.scalar(query, {"name": table.name}) if is_counted else None
    sequence = _sequence(connection, table)
    query = text("SELECT pg_sequence_last_value(CAST(:name AS regclass))")
    return connection.scalar(query, {"name": sequence}) if sequence else None


def continue_ids(connection: Connection, table: Table, last: int | None) -> None:
    """New rows get ids above `last`, and above those in the table."""
    column = table.autoincrement_column
    if column is None:
        return
    highest = connection.scalar(func.max(column).select())
    values = {"name": table.name, "last": max(last or 0, highest or 0, 0)}
    if connection.dialect.name == "sqlite":
        if _is_counted_by_sqlite(connection, table):
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    elif values["last"] and (sequence := _sequence(connection, table)):
        query = text("SELECT setval(CAST(:name AS regclass), :last)")
        connection.execute(query, values | {"name": sequence})


def _sequence(connection: Connection, table: Table) -> str | None:
    column = table.autoincrement_column
    if column is None:
        return None
    name: str | None = connection.scalar(
        func.pg_get_serial_sequence(table.name, column.name).select()
    )
    return name


def _is_counted_by_sqlite(connection: Connection, table: Table) -> bool:
    query = text("SELECT sql FROM sqlite_master WHERE name = :name")
    return "AUTOINCREMENT" in connection.scalar(query, {"name": table.name})


def _use_portable_type(inspector: object, table: Table, column: dict[str, Any]) -> None:
    if isinstance(column["type"], DateTime):
        column["type"] = UtcTime()
    elif isinstance(column["type"], JSON):
        column["type"] = JSON(none_as_null=True)
