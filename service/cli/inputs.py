"""Reads the files that flags name."""

from collections.abc import Sequence
from pathlib import Path

from analyzers.imported import NOTHING_IMPORTED, Imported
from retrieval.errors import BadInput


def read_input(path: Path, remedy: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path} ({error.strerror}). {remedy}") from None


def read_imported(paths: Sequence[Path]) -> Imported:
    if not paths:
        return NOTHING_IMPORTED
    from analyzers.sarif.reading import read_sarif

    return read_sarif({str(path): read_input(path, "Give --sarif a file.") for path in paths})
