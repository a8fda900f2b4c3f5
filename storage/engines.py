"""Turns a database URL into an engine on which nothing waits for ever."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from retrieval.errors import BadInput

WAIT_SECONDS = 10
"""For a connection or a lock."""
_POSTGRES_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2")
_POSTGRES_DEFAULTS = {
    "application_name": "revmend",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
_ENGINE_OPTIONS: dict[str, Any] = {
    "pool_size": 10,
    "max_overflow": 10,
    "pool_timeout": WAIT_SECONDS,
    # Parameters hold users' code, which must stay out of errors and logs.
    "hide_parameters": True,
}
# It does not repeat the URL: in a malformed one, any part may be the password.
_MALFORMED = (
    "REVMEND_DATABASE_URL is not understood. Write postgresql://USER:PASSWORD@HOST/DATABASE, with"
    " any @ or / in the password percent-encoded, or sqlite:////PATH/TO/FILE."
)


def open_engine(address: str) -> Engine:
    url = _parsed(address)
    if url.drivername in _POSTGRES_SCHEMES and "@" not in f"{url.host}{url.database}":
        return _open_postgres(url)
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return _open_sqlite(Path(str(url.database)))
    raise BadInput(_MALFORMED)


def require_existing(address: str) -> None:
    """Opening a SQLite database creates it, which would hide a mistyped path."""
    url = _parsed(address)
    if url.get_backend_name() == "sqlite" and url.database and not Path(url.database).exists():
        raise BadInput(
            f"There is no database at {url.database}. Give this command the service's"
            " REVMEND_DATA_DIR or REVMEND_DATABASE_URL."
        )


def _parsed(address: str) -> URL:
    try:
        return make_url(address)
    except (ArgumentError, ValueError):
        raise BadInput(_MALFORMED) from None


def _open_postgres(url: URL) -> Engine:
    # The embedded service is spared the import of the driver.
    from storage.postgres import use_timed_connections

    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})
    engine = create_engine(url, **_ENGINE_OPTIONS)
    use_timed_connections(engine, WAIT_SECONDS)
    return engine


def _open_sqlite(path: Path) -> Engine:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise BadInput(
            f"The database {path} cannot be opened or created: {error.strerror}. Run this as its"
            " owner, or set REVMEND_DATA_DIR or REVMEND_DATABASE_URL to a place that this user may"
            " write to."
        ) from error
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
        **_ENGINE_OPTIONS,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        _enter_wal_mode(connection)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first cannot wait for the write lock later: it fails at once.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _enter_wal_mode(connection: sqlite3.Connection) -> None:
    """Waits by itself, as SQLite ignores the busy timeout when two processes switch a new file."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
