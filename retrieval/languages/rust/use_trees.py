"""Reads the tree of a `use` declaration."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"//[^\n]*|/\*.*?\*/|(?:r#)?(\w+|[{},*])", re.DOTALL)


class Use(NamedTuple):
    path: tuple[str, ...]
    """It ends in `*` for a glob."""
    alias: str | None


def uses_in(tree: str) -> Iterator[Use]:
    """`a::{self, b::c as d}` gives `a`, and `a::b::c` as `d`."""
    prefixes: list[tuple[str, ...]] = [()]
    written: list[str] = []
    for token in [*filter(None, _TOKEN.findall(tree)), ","]:
        if token == "{":
            prefixes.append((*prefixes[-1], *written))
        elif token not in ",}":
            written.append(token)
            continue
        elif written:
            yield _use(prefixes[-1], written)
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()
        written = []


def _use(prefix: tuple[str, ...], written: list[str]) -> Use:
    has_alias = len(written) > 2 and written[-2] == "as"
    path = (*prefix, *(written[:-2] if has_alias else written))
    is_module_itself = len(path) > 1 and path[-1] == "self"
    return Use(path[:-1] if is_module_itself else path, written[-1] if has_alias else None)
