"""Programs and reference files that tests need but the project does not ship."""

import os
import shutil
import socket
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def require_program(name, *folders):
    """The program's path. Without it the test skips, or fails when REQUIRE_PROGRAMS is set."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if found:
        return found
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def contract(name):
    """A third party's schema or sample from CONTRACTS_DIR (see docs/testing.md), or None."""
    path = Path(os.environ.get("CONTRACTS_DIR", ROOT.parent / "shared" / "contracts")) / name
    return path if path.exists() else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
