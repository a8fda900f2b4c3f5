"""Recognises the small files that Git LFS commits in place of large ones."""

import re
from typing import NamedTuple

MAX_POINTER_BYTES = 1024
_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-\S+ \S+\r?\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,20})\s*"
)


class Pointer(NamedTuple):
    sha256: str
    size: int


def read_pointer(content: bytes) -> Pointer | None:
    """Only a file that is a pointer and nothing else counts, so no code can hide behind one."""
    match = _POINTER.fullmatch(content)
    return Pointer(match[1].decode(), int(match[2])) if match else None
