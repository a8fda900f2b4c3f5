"""Lines for a person, on standard error. Nothing in them can steer a terminal."""

import sys
from typing import Literal


def tell(line: str) -> None:
    _write(" ".join(line.split()))


def complain(kind: Literal["warning", "error"], message: str) -> None:
    for line in message.split("\n"):
        _write(f"revmend: {kind}: {line}")


def _write(line: str) -> None:
    """In one write, since several threads tell."""
    from analyzers.render.text import harmless

    sys.stderr.write(harmless(line) + "\n")
    sys.stderr.flush()
