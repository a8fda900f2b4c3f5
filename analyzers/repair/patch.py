"""Edited files as one patch that `git apply` takes, leaving every other byte as it was."""

import base64
import zlib
from collections.abc import Iterable
from difflib import unified_diff

from analyzers.repair.edits import EditedFile
from retrieval.change.decoding import split_lines
from retrieval.snapshots.snapshot import blob_id

_BYTES_PER_BINARY_LINE = 52


def write_patch(files: Iterable[EditedFile]) -> str:
    return "".join(_file_patch(file) for file in files)


def _file_patch(file: EditedFile) -> str:
    old_name, new_name = _quoted(f"a/{file.path}"), _quoted(f"b/{file.path}")
    header = f"diff --git {old_name} {new_name}\n"
    before = file.before.encode(file.before.text)
    if file.before.encoding in ("utf-8", "latin-1"):
        try:
            hunks = _hunks(before, file.content)
        except UnicodeDecodeError:
            pass
        else:
            return f"{header}--- {old_name}\n+++ {new_name}\n{hunks}"
    # A patch travels as Unicode text, so other bytes can only go in git's binary form.
    ids = f"index {blob_id(before)}..{blob_id(file.content)}\n"
    return f"{header}{ids}GIT binary patch\n{_literal(file.content)}\n{_literal(before)}\n"


def _hunks(before: bytes, after: bytes) -> str:
    """Raises `UnicodeDecodeError` if the hunks hold bytes that are not UTF-8."""
    old, new = (split_lines(content.decode("latin-1")) for content in (before, after))
    _old_name, _new_name, *lines = unified_diff(old, new)
    hunks = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return hunks.encode("latin-1").decode()


def _literal(content: bytes) -> str:
    packed = zlib.compress(content)
    lines = [f"literal {len(content)}\n"]
    for start in range(0, len(packed), _BYTES_PER_BINARY_LINE):
        chunk = packed[start : start + _BYTES_PER_BINARY_LINE]
        length = chr(ord("A") + len(chunk) - 1 if len(chunk) <= 26 else ord("a") + len(chunk) - 27)
        lines.append(f"{length}{base64.b85encode(chunk, pad=True).decode()}\n")
    return "".join(lines)


def _quoted(name: str) -> str:
    raw = name.encode(errors="surrogateescape")
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in raw
    )
    return name if escaped == name and " " not in name else f'"{escaped}"'
