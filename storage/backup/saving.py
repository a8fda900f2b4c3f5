"""Writes a database as it is at one moment, while others go on changing it."""

from collections.abc import Iterator
from typing import IO

from sqlalchemy import Connection, Table

from analyzers.version import VERSION
from retrieval.errors import BadInput
from storage.backup.archive import Header, Heading, Section, write_archive
from storage.backup.tables import PASSING, last_id, lock_tables, tables_of
from storage.database import Database, now
from storage.schema import lift_time_limits, revision_of

# A row may hold a whole diff, or a prompt.
_ROWS_AT_ONCE = 20


def save_backup(database: Database, file: IO[bytes]) -> Header:
    """In the revision that it has: nothing is migrated, or otherwise changed."""
    with database.reading() as session:
        connection = session.connection()
        if not database.is_sqlite:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        lift_time_limits(connection)
        revision = revision_of(database, connection)
        if revision is None:
            raise BadInput(
                f"There is nothing to back up in {database}. Run this with the service's"
                " REVMEND_DATA_DIR and REVMEND_DATABASE_URL."
            )
        header = Header(revision=revision, release=VERSION, created_at=now(session))
        tables = [table for table in tables_of(connection, revision) if table.name not in PASSING]
        # It holds off only a migration, after which a table might look empty in this snapshot.
        lock_tables(connection, tables, "ACCESS SHARE")
        write_archive(file, header, _sections(connection, tables))
        return header


def _sections(connection: Connection, tables: list[Table]) -> Iterator[Section]:
    for table in tables:
        heading = Heading(
            table=str(table.name),
            columns=[str(column.name) for column in table.columns],
            last_id=last_id(connection, table),
        )
        with connection.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
            yield Section(heading, rows)
