"""Reads TOML that a stranger wrote."""

import re
import tomllib
from typing import Any

# tomllib takes time and memory by the square of a dotted key's parts: gigabytes for 64 KB.
_DEEP_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]++|\\.)*)"|'[^'\n]*+')[ \t]*+){32}"""
)


def read_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`, or `RecursionError` if it is nested too deeply."""
    if _DEEP_KEY.search(text):
        raise RecursionError("a key has too many parts")
    return tomllib.loads(text)
