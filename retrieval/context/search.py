"""BM25 over a snapshot's chunks, kept by blob so that a new commit costs only its changed files."""

import hashlib
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import NamedTuple

from retrieval.change.generated import generated_sign
from retrieval.change.names import file_name, names
from retrieval.change.path_kinds import generated_name, is_named_like_a_secret, vendored_folder
from retrieval.context.candidate import Lines
from retrieval.context.chunks import Chunk, chunks_of, searchable_text, terms
from retrieval.context.showable import is_showable
from retrieval.index.database import Database
from retrieval.index.files import Progress
from retrieval.index.index import Index
from retrieval.index.layout import nearest_first
from retrieval.index.store import MOST_BYTES
from retrieval.index.versions import facts_version
from retrieval.languages.registry import extension_of
from retrieval.snapshots.snapshot import Unreadable

_TABLES = """
CREATE TABLE IF NOT EXISTS files (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS chunks (
    id INTEGER PRIMARY KEY, key TEXT, start_line INTEGER, end_line INTEGER, name TEXT
);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(text, content='', tokenize=ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
"""
_LARGEST_FILE = 512 * 1024
_WRITTEN_TOGETHER = 200
_MOST_TERMS_WEIGHED = 300
_QUERY_TERMS = 20
# A term that is in more chunks than this says little, and is slow to rank by.
_COMMON_SHARE = 0.1
_NEVER_COMMON = 50

_Rows = list[tuple[Chunk, str]]


class Hit(NamedTuple):
    path: str
    chunk: Chunk
    score: float


class ChunkSearch:
    def __init__(self, index: Index, progress: Progress) -> None:
        self._index = index
        self._database = Database(
            index.store.folder / "search", _version(), _TABLES, MOST_BYTES // 2
        )
        self._progress = progress
        self._filled_after: int | None = None
        self._frequencies: dict[str, int] = {}
        self._paths: dict[str, list[str]] = {}
        for path, entry in sorted(index.snapshot.entries.items()):
            if entry.is_file and _is_searched(path, index.snapshot.entries):
                key = f"{entry.blob} {extension_of(path)!a}"
                self._paths.setdefault(key, []).append(path)

    def close(self) -> None:
        self._database.close()

    def find(
        self, text: str, near: str, wanted: Callable[[Hit], bool], most: int
    ) -> tuple[list[Hit], list[str]]:
        """The best chunks, and the terms that were looked for, the most telling first.

        Of files with equal content, the one nearest to the path `near` stands for all.
        """
        counts = Counter(terms(text).split())

        def search(connection: sqlite3.Connection) -> tuple[list[Hit], list[str]]:
            # A database that replaces a damaged one is empty.
            if self._filled_after != self._database.restarts:
                self._fill(connection)
                self._filled_after = self._database.restarts
            query = self._telling(connection, counts)
            return self._best(connection, query, near, wanted, most), query

        return self._database.run(search)

    def _fill(self, connection: sqlite3.Connection) -> None:
        absent = "SELECT value FROM json_each(?) WHERE value NOT IN files"
        keys = [key for (key,) in connection.execute(absent, (json.dumps(list(self._paths)),))]
        self._index.load(self._paths[key][0] for key in keys)
        for start in range(0, len(keys), _WRITTEN_TOGETHER):
            self._progress(start, len(keys))
            batch = keys[start : start + _WRITTEN_TOGETHER]
            files = [(key, self._rows(self._paths[key][0])) for key in batch]
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for key, rows in files:
                    if rows is not None:
                        _insert(connection, key, rows)

    def _rows(self, path: str) -> _Rows | None:
        """None if the file cannot be read now."""
        try:
            if self._index.snapshot.size(path) > _LARGEST_FILE:
                return []
        except Unreadable:
            return None
        source = self._index.source(path)
        if source is None:
            return None
        if not is_showable(source) or generated_sign(path, source.text):
            return []
        chunks = chunks_of(source, self._index.facts(path))
        rows = [(chunk, terms(searchable_text(source, chunk.lines))) for chunk in chunks]
        return [(chunk, text) for chunk, text in rows if text.strip()]

    def _telling(self, connection: sqlite3.Connection, counts: Counter[str]) -> list[str]:
        [(total,)] = connection.execute("SELECT coalesce(max(id), 0) FROM chunks")
        weights = {}
        for term, count in counts.most_common(_MOST_TERMS_WEIGHED):
            if term not in self._frequencies:
                found = connection.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,))
                self._frequencies[term] = sum(chunks for (chunks,) in found)
            frequency = self._frequencies[term]
            if 0 < frequency <= max(_NEVER_COMMON, _COMMON_SHARE * total):
                weights[term] = (1 + math.log(count)) * math.log(1 + total / frequency)
        return sorted(weights, key=lambda term: (-weights[term], term))[:_QUERY_TERMS]

    def _best(
        self,
        connection: sqlite3.Connection,
        query: Sequence[str],
        near: str,
        wanted: Callable[[Hit], bool],
        most: int,
    ) -> list[Hit]:
        if not query:
            return []
        # Terms hold only letters and digits, and the quotes keep `near` or `not` from being syntax.
        match = " OR ".join(f'"{term}"' for term in query)
        rows = connection.execute(
            "SELECT key, start_line, end_line, name, bm25(terms) AS score FROM terms "
            "JOIN chunks ON chunks.id = terms.rowid WHERE terms MATCH ? "
            "ORDER BY score, key, start_line",
            (match,),
        )
        hits = []
        for key, start_line, end_line, name, score in rows:
            if key in self._paths:
                path = nearest_first(self._paths[key], near)[0]
                hit = Hit(path, Chunk(Lines(start_line, end_line), name), -score)
                if wanted(hit):
                    hits.append(hit)
            if len(hits) == most:
                break
        rows.close()
        return hits


def _insert(connection: sqlite3.Connection, key: str, rows: _Rows) -> None:
    """Stores a file's chunks, unless another process has."""
    if connection.execute("INSERT OR IGNORE INTO files VALUES (?)", (key,)).rowcount:
        for chunk, text in rows:
            values = (key, *chunk.lines, chunk.name)
            row = connection.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?)", values)
            connection.execute(
                "INSERT INTO terms (rowid, text) VALUES (?, ?)", (row.lastrowid, text)
            )


def _is_searched(path: str, tree: Container[str]) -> bool:
    return not (
        file_name(path) in names("lock_files")
        or is_named_like_a_secret(path)
        or vendored_folder(path, tree)
        or generated_name(path)
    )


def _version() -> str:
    """Changes with the code that makes and stores chunks."""
    code = [Path(__file__).with_name(name).read_bytes() for name in ("chunks.py", "search.py")]
    return hashlib.sha256(b"".join([facts_version().encode(), *code])).hexdigest()[:16]
