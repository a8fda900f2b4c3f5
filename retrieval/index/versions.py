"""Versions of what the store holds, taken from the code that makes it."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def facts_version() -> str:
    """Changes with the queries, the code that reads their matches, and the grammars."""
    sources = [path for path in _sources() if not _lowers(path)]
    return _digest(sources, " ".join(_grammar_releases()))


@cache
def forms_version() -> str:
    """Changes with the lowering too."""
    return _digest(filter(_lowers, _sources()), facts_version())


@cache
def _sources() -> list[Path]:
    found = [
        path
        for folder in ("parsing", "languages")
        for path in (_PACKAGE / folder).rglob("*")
        if path.suffix in (".py", ".scm", ".toml") and path.stem != "resolver"
    ]
    return sorted([*found, _PACKAGE / "change" / "decoding.py", _PACKAGE / "index" / "store.py"])


def _lowers(path: Path) -> bool:
    parts = path.relative_to(_PACKAGE).parts
    return path.name == "form.py" or any(part.startswith("lowering") for part in parts)


def _grammar_releases() -> list[str]:
    """Read from folder names, because `importlib.metadata` is slow to import."""
    spec = find_spec("tree_sitter")
    if spec is None or spec.origin is None:
        return []
    installed = Path(spec.origin).parents[1].glob("tree_sitter*.dist-info")
    return sorted(path.name for path in installed)


def _digest(paths: Iterable[Path], seed: str) -> str:
    digest = hashlib.sha256(seed.encode())
    for path in paths:
        digest.update(f"\0{path.relative_to(_PACKAGE)}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:16]
