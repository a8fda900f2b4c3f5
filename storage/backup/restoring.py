"""Builds a backup's revision, loads its rows and migrates them, all in one transaction."""

from collections.abc import Callable, Iterator
from datetime import date, datetime
from itertools import islice
from typing import IO, Any

from sqlalchemy import Connection, Date, Table, exists, select
from sqlalchemy.exc import OperationalError, StatementError

from analyzers.version import VERSION
from retrieval.errors import BadInput
from storage import schema
from storage.backup.archive import ArchiveReader, Damaged, Header, Section
from storage.backup.tables import PASSING, continue_ids, lock_tables, tables_of
from storage.columns import UtcTime
from storage.database import Database

# A row may hold a whole diff, or a prompt.
_ROWS_AT_ONCE = 50
_READERS: dict[type, Callable[[str], date]] = {
    UtcTime: datetime.fromisoformat,
    Date: date.fromisoformat,
}
_FILLED_BY_STARTING = PASSING | {"delivery_searches", "missed_deliveries"}
"""A service that was only started has rows in these, and holds no data yet."""


def restore_backup(database: Database, file: IO[bytes]) -> Header:
    archive = ArchiveReader(file)
    header = archive.header
    if not schema.is_known(header.revision):
        raise BadInput(
            f"The backup's schema (revision {header.revision}) is newer than revmend {VERSION}"
            f" knows. Restore it with revmend {header.release} or later."
        )
    with schema.changing_schema(database) as connection:
        _drop_empty_tables(database, connection)
        schema.migrate(database, connection, header.revision)
        tables = {table.name: table for table in tables_of(connection, header.revision)}
        for section in archive.sections():
            _load(connection, tables, section)
        schema.migrate(database, connection)
        if not database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")
    return header


def _drop_empty_tables(database: Database, connection: Connection) -> None:
    """It may have been migrated already, and further than the backup."""
    revision = schema.revision_of(database, connection)
    if revision is None:
        return
    tables = tables_of(connection, revision)
    lasting = [table for table in tables if table.name not in _FILLED_BY_STARTING]
    # The first look holds up no service that is using it. The second misses no late write.
    _require_empty(database, connection, lasting)
    lock_tables(connection, tables, "ACCESS EXCLUSIVE")
    _require_empty(database, connection, lasting)
    for table in reversed(tables):
        table.drop(connection)
    connection.exec_driver_sql(f"DROP TABLE {schema.REVISION_TABLE}")


def _require_empty(database: Database, connection: Connection, tables: list[Table]) -> None:
    for table in tables:
        if connection.scalar(select(exists().select_from(table))):
            raise BadInput(
                f"Nothing was restored, because {database} holds data ({table.name}). Stop the"
                " service, and restore into a new database or data folder. See docs/backup.md."
            )


def _load(connection: Connection, tables: dict[str, Table], section: Section) -> None:
    heading = section.heading
    table = tables.get(heading.table)
    if table is None or set(heading.columns) != set(table.columns.keys()):
        raise Damaged("it holds a table or column that its revision does not have")
    records = _records(table, section)
    try:
        # A migration may have put rows there, which the backup has too.
        connection.execute(table.delete())
        while batch := list(islice(records, _ROWS_AT_ONCE)):
            connection.execute(table.insert(), batch)
    except OperationalError:
        raise
    except (StatementError, ValueError, TypeError, OverflowError):
        # Changed bytes get here before the checksum is reached.
        raise Damaged(f"a row does not fit the table {table.name}") from None
    continue_ids(connection, table, heading.last_id)


def _records(table: Table, section: Section) -> Iterator[dict[str, Any]]:
    readers = {
        column.name: read
        for column in table.columns
        for kind, read in _READERS.items()
        if isinstance(column.type, kind)
    }
    for row in section.rows:
        record = dict(zip(section.heading.columns, row, strict=True))
        yield record | {name: read(record[name]) for name, read in readers.items() if record[name]}
