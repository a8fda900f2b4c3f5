"""Decides from a file's content whether it can be reviewed as text."""

import re

from retrieval.change.change import Skip, SkipKind
from retrieval.change.decoding import SourceText, decode
from retrieval.change.names import extension, file_name, names
from retrieval.snapshots.lfs import read_pointer
from retrieval.snapshots.snapshot import MAX_FILE_BYTES, Mode, Snapshot, Unreadable

MAX_FILE_LINES = 300_000

BINARY = Skip(SkipKind.BINARY, "its content is not text")
EMPTY = Skip(SkipKind.NO_CONTENT_CHANGE, "an empty file")
_TOO_MANY_BYTES = Skip(SkipKind.TOO_LARGE, f"over {MAX_FILE_BYTES // 2**20} MiB")
_TOO_MANY_LINES = Skip(SkipKind.TOO_LARGE, f"over {MAX_FILE_LINES:,} lines")
_LFS = Skip(SkipKind.BINARY, "its content is kept in Git LFS")
_MODE_SKIPS = {
    Mode.SYMLINK: Skip(SkipKind.SYMLINK, "links are not followed"),
    Mode.SUBMODULE: Skip(SkipKind.SUBMODULE, "its content is in another repository"),
}

_SNIFFED_CHARACTERS = 8000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# One in ten random bytes is a control character. A stray one in text is far rarer.
_BINARY_SHARE = 0.04


def load_text(snapshot: Snapshot, path: str) -> bytes | Skip:
    """The content of a text file, or why it is not one. Raises `Unreadable`."""
    if skip := skip_for_mode(snapshot.entries[path].mode) or skip_for_size(snapshot, path):
        return skip
    content = snapshot.read(path)
    return skip_for_content(path, content) or content


def text_of(snapshot: Snapshot, path: str) -> SourceText | None:
    """None if the path is absent, cannot be read or holds no text."""
    try:
        content = load_text(snapshot, path) if path in snapshot.entries else None
    except Unreadable:
        return None
    return decode(content) if isinstance(content, bytes) else None


def skip_for_mode(mode: Mode | None) -> Skip | None:
    return _MODE_SKIPS.get(mode) if mode else None


def skip_for_size(snapshot: Snapshot, path: str) -> Skip | None:
    if snapshot.size(path) <= MAX_FILE_BYTES:
        return None
    return BINARY if extension(path) in names("binary_extensions") else _TOO_MANY_BYTES


def skip_for_content(path: str, content: bytes) -> Skip | None:
    if len(content) > MAX_FILE_BYTES:
        return _TOO_MANY_BYTES
    if read_pointer(content):
        return _LFS
    if _is_binary(path, content):
        return BINARY
    return _TOO_MANY_LINES if content.count(b"\n") > MAX_FILE_LINES else None


def skip_for_same_content(path: str, old_path: str | None) -> Skip:
    detail = "only its mode changed" if path == old_path else f"renamed from {old_path}"
    return Skip(SkipKind.NO_CONTENT_CHANGE, detail)


def has_text_name(path: str) -> bool:
    return extension(path) in names("text_extensions") or file_name(path) in names("text_names")


def _is_binary(path: str, content: bytes) -> bool:
    # Interpreters run a file with junk in a comment, so junk must not hide one from review.
    if has_text_name(path) or content.startswith((b"#!", b"<?php")):
        return False
    source = decode(content)
    if source.encoding == "utf-8" and "\0" not in source.text:
        return False
    if extension(path) in names("binary_extensions"):
        return True
    start = source.text[:_SNIFFED_CHARACTERS]
    return len(_CONTROL.findall(start)) > _BINARY_SHARE * len(start)
