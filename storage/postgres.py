"""Connections that give up on a Postgres that is frozen.

Its own timeouts stop with it, and its kernel keeps answering TCP's keep-alive probes.
"""

import time
from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from sqlalchemy import Engine, event
from sqlalchemy.exc import InvalidatePoolError

_STATEMENT_SECONDS = 30
_PING_SECONDS = 3


class TimedConnection(psycopg.Connection[Any]):
    patience: float | None = _STATEMENT_SECONDS + 5
    """Seconds to wait for an answer."""

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        if timeout is not None or self.patience is None:
            return super().wait(gen, interval, timeout)
        deadline = time.monotonic() + self.patience
        try:
            return super().wait(gen, interval, self.patience)
        except psycopg.OperationalError:
            # The driver's class for a timeout is private, so the clock tells it from the others.
            if time.monotonic() < deadline:
                raise
            # The answer may still come, and must not be taken for that of the next statement.
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer in {self.patience:g} seconds") from None

    def ping(self) -> None:
        self.patience, self.autocommit = _PING_SECONDS, True
        self.execute("SELECT 1")
        self.patience, self.autocommit = TimedConnection.patience, False


def use_timed_connections(engine: Engine, lock_seconds: int) -> None:
    @event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: object, arguments: Any, options: Any) -> TimedConnection:
        return TimedConnection.connect(*arguments, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: TimedConnection, record: object) -> None:
        settings = {
            "lock_timeout": f"{lock_seconds}s",
            "statement_timeout": f"{_STATEMENT_SECONDS}s",
            # It frees the locks of a process that was paused inside a transaction.
            "idle_in_transaction_session_timeout": "30s",
            "timezone": "UTC",
        }
        connection.execute("; ".join(f"SET {name} = '{to}'" for name, to in settings.items()))
        connection.commit()

    @event.listens_for(engine, "checkout")
    def check(connection: TimedConnection, record: object, proxy: object) -> None:
        try:
            connection.ping()
        except psycopg.Error as error:
            raise InvalidatePoolError(str(error)) from error
