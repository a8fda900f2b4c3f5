"""Checks what a review needs of this machine: git, the parser, its folders and the sandbox."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analyzers.sandbox.command import MEGABYTE, CannotRun
from analyzers.sandbox.running import run_sandboxed
from analyzers.terms import OperatorTerms
from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.runner import NO_USER_CONFIG, OLDEST_VERSION, Git
from service.diagnosis.result import Diagnosis, failure

PLAIN_GIT = Git(Path("/"), {**NO_USER_CONFIG, "GIT_DIR": os.devnull})
"""Outside any repository."""
_FULL_MB = 64
_LOW_DATA_MB = 1024
_SAMPLE = "sample.py"


def check_git() -> Diagnosis:
    remedy = f"Install git {OLDEST_VERSION} or later, and put it first on the PATH."
    finished = PLAIN_GIT.run("version")
    found = re.search(r"version (\d+\.\d+\S*)", finished.output.decode(errors="replace"))
    if found is None:
        return Diagnosis("Git", "failed", f"It gives no version: {finished.cause}.", remedy)
    if _numbers(found[1]) < _numbers(OLDEST_VERSION):
        return Diagnosis("Git", "failed", f"Version {found[1]} is too old.", remedy)
    return Diagnosis("Git", "ok", f"It is version {found[1]}.")


def check_parser() -> Diagnosis:
    with (
        tempfile.TemporaryDirectory(prefix="revmend-") as folder,
        IndexStore(Path(folder)) as store,
    ):
        index = Index(Overlay({_SAMPLE: b"def sample():\n    return 1\n"}), store)
        if index.enclosing(_SAMPLE, 2):
            return Diagnosis("Parser", "ok", "Its subprocess started, and parsed a sample.")
        return Diagnosis(
            "Parser",
            "failed",
            f"A sample was not parsed: {index.failures.get(_SAMPLE, 'nothing was found in it')}",
            "Install revmend again, and check this user's limits on memory and processes.",
        )


def check_data_folder(folder: Path) -> Diagnosis:
    """One that is not there yet is judged by the folder in which it will be made."""
    present = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    diagnosis = _check_folder("Data folder", present, "REVMEND_DATA_DIR", _LOW_DATA_MB)
    if present == folder:
        return diagnosis
    return replace(diagnosis, detail=f"{folder} is not there yet. {diagnosis.detail}")


def check_temporary_folder() -> Diagnosis:
    # Python would pass over a TMPDIR that it cannot write to, and say nothing.
    try:
        folder = os.environ.get("TMPDIR") or tempfile.gettempdir()
    except FileNotFoundError:
        folder = "/tmp"
    return _check_folder("Temporary folder", Path(folder), "TMPDIR", _FULL_MB)


def check_sandbox(terms: OperatorTerms, private_paths: Sequence[Path]) -> Diagnosis:
    """Starts each of the policy's sandboxes, but not its test command, which needs a tree."""
    tests = [test for clause in terms.clauses if (test := clause.terms.get("test"))]
    if not tests:
        detail = "The policy gives no test command, so fixes are checked but not tested."
        return Diagnosis("Sandbox", "not_configured", detail)
    for test in tests:
        try:
            run = run_sandboxed(replace(test, command="true"), Overlay({}), private_paths)
        except CannotRun as error:
            return failure("Sandbox", error)
        if run.failure:
            remedy = "Check the limits and `environment` of the policy's test: see docs/sandbox.md."
            return Diagnosis("Sandbox", "failed", f"An empty command {run.failure}.", remedy)
    return Diagnosis("Sandbox", "ok", "It starts, and runs a command.")


def _check_folder(subject: str, folder: Path, variable: str, low_mb: int) -> Diagnosis:
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"revmend")
        free_mb = shutil.disk_usage(folder).free // MEGABYTE
    except OSError as error:
        detail = f"{folder} cannot be written to: {error.strerror}."
        remedy = f"Let this user write there, or set {variable} to another folder."
        return Diagnosis(subject, "failed", detail, remedy)
    room = f"{free_mb / 1024:,.1f} GB" if free_mb >= 1024 else f"{free_mb} MB"
    detail = f"{folder} is writable, with {room} free."
    if free_mb >= low_mb:
        return Diagnosis(subject, "ok", detail)
    remedy = f"Free some space, or set {variable} to a folder on a larger disk."
    return Diagnosis(subject, "failed" if free_mb < _FULL_MB else "warning", detail, remedy)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
