"""Transactions, locks and the clock, alike on Postgres and SQLite."""

import copy
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from sqlalchemy import ColumnElement, Engine, exc, func, literal, select, text
from sqlalchemy.orm import Session

from retrieval.errors import Unavailable
from storage.columns import AnyText, UtcTime
from storage.engines import WAIT_SECONDS, open_engine

_READ_ONLY_TRANSACTION = "25006"
_CHECKPOINT_SECONDS = 1


class DatabaseUnavailable(Unavailable):
    """It is unreachable, overloaded, full or damaged."""


class Database:
    """Thread-safe. Rows stay readable after their transaction has ended."""

    def __init__(self, url: str) -> None:
        self._engine = open_engine(url)
        self._write_engine = self._engine.execution_options(writes=True)
        self._sqlite_writer = threading.Lock()
        self._guard: Callable[[Session], None] | None = None
        self.is_sqlite = self._engine.dialect.name == "sqlite"
        self.folder = Path(str(self._engine.url.database)).parent if self.is_sqlite else None
        """Where it lies, if it is a file."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._engine.dispose()

    def __str__(self) -> str:
        """Names the database without its credentials."""
        url = self._engine.url
        if self.is_sqlite:
            return f"the SQLite database {url.database}"
        return (
            f"the Postgres database {url.database} at {url.host or 'a socket'}:{url.port or 5432}"
        )

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._transaction(self._engine) as session:
            yield session

    @contextmanager
    def writing(self, lock: str | None = None, *, brief: bool = False) -> Iterator[Session]:
        """Commits unless the block raises. Transactions that name the same lock take turns.

        One that all processes need is `brief`: it is ended soon if its own process is paused.
        """
        if self.is_sqlite:
            with self._turn_to_write(), self._transaction(self._write_engine) as session:
                self._pass_guard(session)
                yield session
            return
        with self._transaction(self._write_engine) as session:
            if brief:
                session.execute(text("SET LOCAL idle_in_transaction_session_timeout = '3s'"))
            self._pass_guard(session)
            if lock is not None:
                take_lock(session, lock)
            yield session

    def guarded(self, guard: Callable[[Session], None] | None) -> Self:
        """The same database, in which `guard` begins every transaction that writes, or raises."""
        view = copy.copy(self)
        view._guard = guard
        return view

    def empty_log(self) -> None:
        """SQLite's write-ahead log keeps old copies of what was deleted, until this."""
        if not self.is_sqlite:
            return
        # On a connection of its own, which soon gives up: writers wait while it waits for readers.
        path = str(self._engine.url.database)
        try:
            with (
                self._turn_to_write(),
                closing(sqlite3.connect(path, timeout=_CHECKPOINT_SECONDS)) as connection,
            ):
                is_busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.DatabaseError as error:
            raise self._unavailable(str(error)) from error
        if is_busy:
            raise self._unavailable("a long read keeps deleted text in its log")

    def _pass_guard(self, session: Session) -> None:
        if self._guard is not None:
            self._guard(session)

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Queues this process's threads, which SQLite would let sleep and poll."""
        if not self._sqlite_writer.acquire(timeout=WAIT_SECONDS):
            raise self._unavailable("it is busy")
        try:
            yield
        finally:
            self._sqlite_writer.release()

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except exc.TimeoutError as error:
            raise self._unavailable("all connections are in use") from error
        except exc.InvalidRequestError as error:
            # How the pool says that even a new connection did not answer.
            if str(error) != "This connection is closed":
                raise
            raise self._unavailable("it does not answer") from error
        except exc.DBAPIError as error:
            # A plain `DatabaseError` is how SQLite reports a damaged file.
            trouble = isinstance(error, exc.OperationalError) or type(error) is exc.DatabaseError
            is_standby = getattr(error.orig, "sqlstate", None) == _READ_ONLY_TRANSACTION
            if not (trouble or is_standby or error.connection_invalidated):
                raise
            raise self._unavailable(str(error.orig).partition("\n")[0]) from error

    def _unavailable(self, cause: str) -> DatabaseUnavailable:
        remedy = "its disk has room" if self.is_sqlite else "the server is up"
        return DatabaseUnavailable(
            f"Cannot use {self}: {cause}. Check that {remedy} and REVMEND_DATABASE_URL is right."
        )


def take_lock(session: Session, lock: str) -> None:
    """Until the transaction ends. SQLite has only one writer anyway."""
    if session.get_bind().dialect.name != "sqlite":
        session.execute(select(func.pg_advisory_xact_lock(_lock_number(lock))))


def share_lock(session: Session, lock: str) -> None:
    """Keeps out a transaction that names the lock, but no other that shares it."""
    if session.get_bind().dialect.name != "sqlite":
        session.execute(select(func.pg_advisory_xact_lock_shared(_lock_number(lock))))


def _lock_number(lock: str) -> ColumnElement[int]:
    return func.hashtextextended(literal(f"revmend {lock}", AnyText), 0)


def now(session: Session) -> datetime:
    """The database's time, on which all machines agree. SQLite's is this machine's."""
    if session.get_bind().dialect.name == "sqlite":
        return datetime.now(UTC)
    return session.scalars(select(func.clock_timestamp(type_=UtcTime()))).one()
