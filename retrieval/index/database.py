"""The SQLite file behind a store: shared by processes, and replaced when damaged or too large.

A file is never repaired or emptied, as another process may be reading it. The next generation is
started under a new name and the old one unlinked, which leaves those who have it open undisturbed.
"""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from retrieval.cache.locks import USE, Busy, in_use

Result = TypeVar("Result")

_BUSY_SECONDS = 20.0
# Another version's file may be in use while a service is being upgraded.
_ABANDONED_SECONDS = 24 * 3600
_NOT_THE_FILE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)


class Damaged(Exception):
    """A row is not what was written."""


class Database:
    def __init__(self, folder: Path, version: str, tables: str, most_bytes: int) -> None:
        """`tables` is SQL that creates whatever is missing."""
        self._schema = f"BEGIN IMMEDIATE; {tables} COMMIT;"
        self._folder = folder
        self._version = version
        self._most_bytes = most_bytes
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._use = contextlib.ExitStack()
        self._generation = 0
        self.restarts = 0
        """How often what it held was lost."""

    def run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Does `work`; failing that, on a new file; failing that, in memory."""
        with self._lock:
            for attempt in range(2):
                try:
                    return work(self._connection or self._open_shared())
                except (sqlite3.Error, Damaged, UnicodeError, OSError, Busy) as error:
                    self._disconnect()
                    self.restarts += 1
                    if attempt or not _is_damage(error):
                        break
                    self._generation += 1
            self._connection = sqlite3.connect(
                ":memory:", isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(self._schema)
            return work(self._connection)

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._disconnect()
                with contextlib.suppress(OSError):
                    self._enforce_cap()
            self._use.close()

    def _open_shared(self) -> sqlite3.Connection:
        self._use.enter_context(in_use(self._folder / USE, _BUSY_SECONDS))
        self._generation = max([self._generation, *self._generations()])
        self._remove_old_files()
        self._connection = sqlite3.connect(
            self._path(), timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        _use_write_ahead_log(self._connection)
        self._connection.execute("PRAGMA synchronous = NORMAL")
        self._connection.execute(f"PRAGMA journal_size_limit = {8 * 2**20}")
        if not self._connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            self._connection.executescript(self._schema)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            with contextlib.suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None

    def _path(self) -> Path:
        return self._folder / f"{self._version}.{self._generation}.sqlite"

    def _generations(self) -> list[int]:
        numbers = (path.suffixes[0][1:] for path in self._folder.glob(f"{self._version}.*.sqlite"))
        return [int(number) for number in numbers if number.isdecimal()]

    def _remove_old_files(self) -> None:
        for path in self._folder.glob("*.sqlite"):
            version, generation = path.name.split(".")[:2]
            with contextlib.suppress(OSError, ValueError):
                if version == self._version:
                    is_old = int(generation) < self._generation
                else:
                    is_old = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
                if is_old:
                    _remove(path)

    def _enforce_cap(self) -> None:
        """Drops other versions first. A full store starts anew, which costs one cold index."""
        if self._size("*") <= self._most_bytes:
            return
        for path in self._folder.glob("*.sqlite"):
            if not path.name.startswith(self._version):
                _remove(path)
        if self._size(f"{self._path().name}*") > self._most_bytes:
            self._generation += 1
            self._path().touch()
            self._remove_old_files()

    def _size(self, pattern: str) -> int:
        return sum(path.stat().st_size for path in self._folder.glob(pattern))


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for its turn to change the journal mode, so this does."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return not isinstance(error, OSError | Busy) and code not in _NOT_THE_FILE


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
