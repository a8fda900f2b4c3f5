"""Reads the file names in a diff's headers: their quoting, prefixes and timestamps."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrieval.snapshots.snapshot import path_from_bytes

NO_FILE = "/dev/null"

_QUOTED = re.compile(rb'"((?:[^"\\]|\\.)*)"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_ESCAPED = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))
_SPACED_TIMESTAMP = re.compile(rb"(?<! ) +(?=\d{4}-\d\d-\d\d \d\d:\d\d)")
# `diff -N` dates an absent file at the epoch, in local time. Subversion says it in words.
_ABSENT = re.compile(
    rb"1970-01-01 |1969-12-31 |Thu Jan +1 .* 1970|Wed Dec 31 .* 1969|\((nonexistent|revision 0)\)"
)
_GIT_PREFIX = re.compile(r"[abciow12]/")
_MAX_HEADER_BYTES = 10_000


class Label(NamedTuple):
    """What follows `---` or `+++`."""

    name: str
    dated_as_absent: bool


def read_label(text: bytes) -> Label:
    if quoted := _QUOTED.match(text):
        name, date = quoted[0], text[quoted.end() :]
    elif b"\t" in text:
        name, _, date = text.partition(b"\t")
    else:
        name, date = [*_SPACED_TIMESTAMP.split(text.rstrip(), maxsplit=1), b""][:2]
    return Label(unquote(name), bool(_ABSENT.match(date.strip())))


def unquote(name: bytes) -> str:
    if quoted := _QUOTED.fullmatch(name):
        name = _ESCAPE.sub(_unescape, quoted[1])
    return path_from_bytes(name)


def split_names(text: bytes, separator: bytes) -> tuple[str, str] | None:
    """Two names that may both hold the separator. They are told apart by naming the same file."""
    for old, new in _splits(text, separator):
        if old == new or ("/" in old and old.partition("/")[2] == new.partition("/")[2]):
            return old, new
    for old, new in _splits(text, separator):
        if text.count(separator) == 1 or old.rpartition("/")[2] == new.rpartition("/")[2]:
            return old, new
    return None


def git_path(old: str, new: str) -> str:
    """The path that both names of a `diff --git` line stand for. Prefixes always differ."""
    if old == new:
        return new
    if old.partition("/")[2] == new.partition("/")[2] != "":
        return new.partition("/")[2]
    return without_git_prefix(new)


def plain_path(old: str, new: str) -> str:
    """The path that `diff -u` compared, as in `old/x new/x` or `x.orig x`."""
    shared: list[str] = []
    for old_part, new_part in zip(old.split("/")[::-1], new.split("/")[::-1], strict=False):
        if old_part != new_part:
            break
        shared.insert(0, new_part)
    if shared:
        return "/".join(shared)
    if old.startswith("a/") and new.startswith("b/"):
        old, new = old[2:], new[2:]
    return old if new.startswith(old + ".") else new


def without_git_prefix(name: str) -> str:
    return name[2:] if _GIT_PREFIX.match(name) else name


def tidy(name: str) -> str:
    """Without the `./` and `//` that a shell command leaves. An absolute name stays absolute."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return ("/" if name.startswith("/") else "") + "/".join(parts)


def _splits(text: bytes, separator: bytes) -> Iterator[tuple[str, str]]:
    if len(text) <= _MAX_HEADER_BYTES:
        for match in re.finditer(re.escape(separator), text):
            yield unquote(text[: match.start()]), unquote(text[match.end() :])


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) if len(code) == 3 else _ESCAPED.get(code[0], code[0])])
