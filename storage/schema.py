"""Brings a database to this release's schema, or says why it cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError

import migrations
from analyzers.version import VERSION
from retrieval.errors import BadInput
from storage.database import Database

REVISION_TABLE = "alembic_version"


def upgrade(database: Database) -> bool:
    """Migrates in one transaction, and tells whether there was anything to do."""
    with changing_schema(database) as connection:
        if _is_current(database, connection):
            return False
        migrate(database, connection)
        return True


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    with database.writing(lock="schema") as session:
        lift_time_limits(session.connection())
        yield session.connection()


def lift_time_limits(connection: Connection) -> None:
    """For a transaction that goes through all the data, or that waits for a pipe."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"
        )
        # Until the connection is next taken from the pool.
        connection.connection.driver_connection.patience = None  # type: ignore[union-attr]


def migrate(database: Database, connection: Connection, revision: str = "head") -> None:
    try:
        _run_migrations(connection, revision)
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise BadInput(
            f"Cannot migrate {database}, so nothing was changed: {cause}. Give revmend a"
            " database of its own, which it may write to and which has room."
        ) from error


@contextmanager
def current_database(url: str) -> Iterator[Database]:
    """SQLite is migrated here. Postgres is shared, so that waits for `revmend migrate`."""
    with Database(url) as database:
        if database.is_sqlite:
            upgrade(database)
        else:
            require_current(database)
        yield database


def require_current(database: Database) -> None:
    with database.reading() as session:
        if not _is_current(database, session.connection()):
            raise BadInput(f"The schema of {database} is not up to date. Run `revmend migrate`.")


def revision_of(database: Database, connection: Connection) -> str | None:
    """None before the first migration. One that this release does not know is refused."""
    found = MigrationContext.configure(connection).get_current_revision()
    if found is not None and not is_known(found):
        raise BadInput(
            f"The schema of {database} (revision {found}) is newer than revmend {VERSION} knows."
            " Upgrade revmend, or restore a backup made with this release."
        )
    return found


def is_known(revision: str) -> bool:
    return revision in _revisions()


@cache
def table_names(revision: str) -> frozenset[str]:
    """The models describe only the newest revision, so this one is built in memory."""
    with create_engine("sqlite://", poolclass=NullPool).begin() as connection:
        _run_migrations(connection, revision)
        return frozenset(inspect(connection).get_table_names()) - {REVISION_TABLE}


def _is_current(database: Database, connection: Connection) -> bool:
    return revision_of(database, connection) == _revisions()[0]


def _run_migrations(connection: Connection, revision: str) -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


@cache
def _revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config() -> Config:
    config = Config()
    folder = str(Path(migrations.__file__).parent)
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config
