"""A backup's format: JSON lines in gzip. Every later release must go on reading version 1.

The header comes first. Each table is an object that names its columns, and then one array for each
row. Gzip's checksum and the last line show that nothing is changed or missing.
"""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import IO, Any, NamedTuple

import msgspec

from analyzers.version import VERSION
from retrieval.errors import BadInput

FORMAT_VERSION = 1
GZIP_MAGIC = b"\x1f\x8b"
_FORMAT = "revmend backup"
_END = {"end": True}
_LONGEST_HEADER = 65_536
# The snapshot is held while this runs. Higher levels take far longer, and save little.
_COMPRESSION = 3


class Header(msgspec.Struct, frozen=True, kw_only=True):
    revision: str
    """Of the schema."""
    release: str
    created_at: datetime


class Heading(msgspec.Struct, frozen=True, kw_only=True):
    table: str
    columns: list[str]
    last_id: int | None
    """The highest that the database has given out, which a deleted row may have had."""


class Section(NamedTuple):
    heading: Heading
    rows: Iterable[Sequence[Any]]


class Damaged(BadInput):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The backup is damaged: {cause}. Nothing was restored. Copy the file again, or use"
            " another backup. With docker compose, pass -T, as a terminal changes the bytes."
        )


def write_archive(file: IO[bytes], header: Header, sections: Iterable[Section]) -> None:
    with gzip.GzipFile("", "wb", _COMPRESSION, file) as packed:
        identity = {"format": _FORMAT, "version": FORMAT_VERSION}
        packed.write(_line(identity | msgspec.to_builtins(header)))
        for heading, rows in sections:
            packed.write(_line(msgspec.to_builtins(heading)))
            for row in rows:
                packed.write(_line(list(row)))
        packed.write(_line(_END))


class ArchiveReader:
    """Reads forward only, so that a pipe will do. The checksum is verified after the last table."""

    def __init__(self, file: IO[bytes]) -> None:
        self._packed = gzip.GzipFile("", "rb", fileobj=file)
        self.header = self._read_header()
        self._advance()

    def sections(self) -> Iterator[Section]:
        """Each one's rows must be read before the next is asked for."""
        while self._entry != _END:
            with _damage_explained():
                heading = msgspec.convert(self._entry, Heading)
            self._advance()
            yield Section(heading, self._rows())
        with _damage_explained():
            if self._packed.read(1):
                raise Damaged("something follows its end")

    def _rows(self) -> Iterator[Sequence[Any]]:
        while isinstance(self._entry, list):
            yield self._entry
            self._advance()

    def _advance(self) -> None:
        with _damage_explained():
            line = self._packed.readline()
            if not line:
                raise EOFError
            self._entry: object = json.loads(line)

    def _read_header(self) -> Header:
        with _damage_explained():
            try:
                fields = json.loads(self._packed.readline(_LONGEST_HEADER))
            except (gzip.BadGzipFile, ValueError):
                fields = None
            if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
                raise BadInput(
                    "This is not a revmend backup. Give the file that `revmend backup` wrote,"
                    " still compressed. If it was unpacked, run gzip on it; if it was packed"
                    " twice, gunzip."
                )
            if fields.get("version") != FORMAT_VERSION:
                raise BadInput(
                    f"The backup's format is newer than revmend {VERSION} knows. Restore it with"
                    f" revmend {fields.get('release')} or later."
                )
            return msgspec.convert(fields, Header)


def _line(entry: object) -> bytes:
    return json.dumps(entry, separators=(",", ":"), default=_written_time).encode() + b"\n"


def _written_time(value: date) -> str:
    return value.isoformat()


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise Damaged("it ends too soon") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, msgspec.ValidationError):
        raise Damaged("its bytes have changed") from None
