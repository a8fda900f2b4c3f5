"""A repository's cache of parsed files, keyed by content, with the parsers that fill it."""

import hashlib
import json
import re
import sqlite3
import time
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

import msgspec

from retrieval.index.database import Damaged, Database
from retrieval.index.recent import Recent
from retrieval.index.table import Table
from retrieval.index.versions import facts_version
from retrieval.lazy import cached_property
from retrieval.parsing.messages import Failed, Limits, Parsed, Reply
from retrieval.parsing.pool import IdleParsers, ParserPool
from retrieval.parsing.words import PUNCTUATION, words_of_name

MOST_BYTES = 2**30
_TABLES = f"""
CREATE TABLE IF NOT EXISTS products (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    expires REAL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS listed (id INTEGER PRIMARY KEY, key TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS expiry ON products (key, expires);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    text, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '{PUNCTUATION}'"
);
"""
_RETRY_SECONDS = 3600.0
_FOREVER = float("inf")
# Decoded, facts take about ten times their stored size.
_REMEMBERED_FACT_BYTES = 8 * 2**20
_LIMITS = Limits()
_REPLY = msgspec.msgpack.Decoder(Reply)


def store_folder(cache: Path, repository_key: str) -> Path:
    """A folder of the repository's own. The key may be any text, such as a path or a URL."""
    digest = hashlib.sha256(repository_key.encode(errors="backslashreplace")).hexdigest()[:16]
    name = re.sub(r"[^A-Za-z0-9]+", "-", repository_key.rstrip("/").rpartition("/")[2])[:40]
    return cache / "index" / f"{name.strip('-') or 'repository'}-{digest}"


class IndexStore:
    """Safe for several threads, and for several processes on one folder.

    A failure that depends on load is remembered for `retry_seconds`, so that one slow file does
    not hold up every review.
    """

    def __init__(
        self,
        folder: Path,
        limits: Limits = _LIMITS,
        most_bytes: int = MOST_BYTES,
        retry_seconds: float = _RETRY_SECONDS,
        shared: IdleParsers | None = None,
    ) -> None:
        self.limits = limits
        self.parsers = ParserPool(limits, shared)
        self.tables: Recent[str, Table] = Recent(_REMEMBERED_FACT_BYTES)
        self.folder = folder
        self._most_bytes = most_bytes
        self._retry_seconds = retry_seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.parsers.close()
        if "_database" in vars(self):
            self._database.close()

    @property
    def restarts(self) -> int:
        """When this changes, what was stored before is gone."""
        return self._database.restarts

    def get(self, key: str) -> Reply | None:
        def read(connection: sqlite3.Connection) -> Reply | None:
            rows = connection.execute(
                "SELECT checksum, data FROM products WHERE key = ? AND coalesce(expires > ?, 1)",
                (key, time.time()),
            ).fetchall()
            if not rows:
                return None
            checksum, data = rows[0]
            if not isinstance(data, bytes) or checksum != _checksum(key, data):
                raise Damaged
            reply: Reply = _REPLY.decode(data)
            return reply

        return self._database.run(read)

    def present(self, keys: Collection[str]) -> dict[str, bool]:
        """Those of the keys that are stored, and whether each is a success."""
        query = """
            SELECT products.key, expires IS NULL FROM json_each(?) AS wanted
            CROSS JOIN products INDEXED BY expiry ON products.key = wanted.value
            WHERE coalesce(expires > ?, 1)
        """
        values = (json.dumps(list(keys)), time.time())
        return self._database.run(lambda connection: dict(connection.execute(query, values)))

    def put(self, replies: Sequence[tuple[str, Reply]]) -> None:
        def write(connection: sqlite3.Connection) -> None:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                listed = [
                    row for key, reply in replies if (row := self._add(connection, key, reply))
                ]
                connection.executemany(
                    "INSERT INTO listed VALUES (?, ?)", [(row, key) for row, key, _ in listed]
                )
                connection.executemany(
                    "INSERT INTO words (rowid, text) VALUES (?, ?)",
                    [(row, words) for row, _, words in listed],
                )

        if replies:
            self._database.run(write)

    def search(self, name: str, *, defined: bool) -> list[str]:
        """The keys of the files, of any snapshot, that mention or define this name."""
        words = " ".join(f'"{word}"' for word in words_of_name(name, defined=defined))
        if not words:
            return []
        query = "SELECT key FROM words JOIN listed ON listed.id = words.rowid WHERE words MATCH ?"
        rows = self._database.run(lambda connection: connection.execute(query, (words,)).fetchall())
        return [key for (key,) in rows]

    @cached_property
    def _database(self) -> Database:
        limits = zlib.crc32(msgspec.msgpack.encode(self.limits))
        return Database(self.folder, f"{facts_version()}{limits:08x}", _TABLES, self._most_bytes)

    def _add(
        self, connection: sqlite3.Connection, key: str, reply: Reply
    ) -> tuple[int, str, str] | None:
        """Stores a reply, unless another process has. Gives what the inverted index needs."""
        expires, words = None, ""
        if isinstance(reply, Failed):
            if reply.cause == "set-up":
                return None
            expires = _FOREVER if reply.cause == "file" else time.time() + self._retry_seconds
        else:
            reply, words = Parsed(reply.data), reply.words
        data = msgspec.msgpack.encode(reply)
        connection.execute("DELETE FROM products WHERE key = ? AND expires IS NOT NULL", (key,))
        added = connection.execute(
            "INSERT OR IGNORE INTO products (key, expires, checksum, data) VALUES (?, ?, ?, ?)",
            (key, expires, _checksum(key, data), data),
        )
        return (
            (added.lastrowid, key, words) if words and added.rowcount and added.lastrowid else None
        )


def _checksum(key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key.encode()))
