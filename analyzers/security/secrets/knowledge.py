"""The token formats and word lists of `formats.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec


class Format(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    marks: tuple[str, ...]
    pattern: str
    confidence: float = 0.95
    must_look_random: bool = False

    def compiled(self) -> re.Pattern[str]:
        # In a string, `\n` may come just before.
        return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])){self.pattern}", re.ASCII)


class _Knowledge(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: tuple[Format, ...]
    words: dict[str, frozenset[str]]


def formats() -> tuple[Format, ...]:
    return _knowledge().format


def words(kind: str) -> frozenset[str]:
    return _knowledge().words[kind]


@cache
def _knowledge() -> _Knowledge:
    text = Path(__file__).with_name("formats.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), _Knowledge)
