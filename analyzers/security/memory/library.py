"""What library functions do to memory, as library.toml tells it."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from analyzers.security.memory.values import Layout

Effect = Literal[
    "allocate", "reallocate", "duplicate", "open", "free", "copy", "fill", "copy_text",
    "append_text", "measure", "print", "scan", "read", "input", "parse", "inspect", "exit",
    "assert", "same", "least", "count",
]  # fmt: skip


class Described(Struct, frozen=True, forbid_unknown_fields=True):
    """The numbers are positions of arguments."""

    does: Effect
    names: tuple[str, ...] = ()
    wide: tuple[str, ...] = ()
    """Their twins, which count in wide characters."""
    pattern: str = ""
    """For macros and functions that are not in the repository."""
    writes: int | None = None
    reads: tuple[int, ...] = ()
    length: tuple[int, ...] = ()
    """Their product is the length."""
    format: int | None = None
    stream: int | None = None
    """Another pointer that must be valid."""
    may_fail: bool = False
    gives: Literal["unknown", "count", "byte", "text"] = "unknown"
    label: str = ""
    """What its input is called."""
    unit: int = 1


class _Integer(Struct, frozen=True, forbid_unknown_fields=True):
    pattern: str
    size: int


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    family_marker: str
    may_not_return: str
    jump: str
    entry: str
    unsigned: str
    wide_character: int
    constants: dict[str, int]
    integer: tuple[_Integer, ...]
    function: tuple[Described, ...]


@dataclass(frozen=True)
class Library:
    file: _File
    by_name: dict[str, Described]

    @property
    def constants(self) -> dict[str, int]:
        return self.file.constants

    def matching(self, name: str) -> Described | None:
        described = (each for each in self.file.function if each.pattern)
        return next((each for each in described if re.search(each.pattern, name)), None)

    def integer(self, name: str) -> Layout | None:
        for each in self.file.integer:
            if re.fullmatch(each.pattern, name):
                return Layout("integer", each.size, bool(re.match(self.file.unsigned, name)))
        return None


@cache
def library() -> Library:
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    file = msgspec.convert(tomllib.loads(text), _File)
    by_name = {name: each for each in file.function for name in each.names}
    for each in file.function:
        by_name |= dict.fromkeys(each.wide, msgspec.structs.replace(each, unit=file.wide_character))
    return Library(file, by_name)
