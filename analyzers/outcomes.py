"""What became of each file, and of the review as a whole."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from analyzers.render.counts import counted
from analyzers.report import SEVERITIES, FileOutcome, Finding
from analyzers.review.reviewer import ModelReview
from analyzers.security.analysis import StaticResult
from retrieval.change.change import FileChange, SkipKind
from retrieval.languages.registry import language_of


def file_outcome(
    file: FileChange, static: StaticResult, by_model: ModelReview | None
) -> FileOutcome:
    path = file.path
    if file.ignored:
        return FileOutcome(path=path, status="skipped", reason=str(file.skip))
    if failure := _failure(file, static):
        return FileOutcome(path=path, status="failed", reason=failure, failed_in="static")
    if by_model and (failure := by_model.failed.get(path)):
        return FileOutcome(path=path, status="failed", reason=failure, failed_in="model")
    if file.skip:
        checked = "; only the static checks read it" if path in static.analysed else ""
        return FileOutcome(path=path, status="skipped", reason=f"{file.skip}{checked}")
    if by_model or path in static.analysed:
        return FileOutcome(path=path, status="reviewed")
    reason = f"no model is set, and {_little_read(file, static)}"
    return FileOutcome(path=path, status="skipped", reason=reason)


def scanned_outcome(file: FileChange, static: StaticResult) -> FileOutcome:
    if failure := _failure(file, static):
        return FileOutcome(path=file.path, status="failed", reason=failure, failed_in="static")
    if file.path in static.analysed:
        return FileOutcome(path=file.path, status="reviewed")
    reason = str(file.skip or _little_read(file, static))
    return FileOutcome(path=file.path, status="skipped", reason=reason)


def _failure(file: FileChange, static: StaticResult) -> str | None:
    """Padding must not get a source file past the checks."""
    is_too_large = file.skip is not None and file.skip.kind is SkipKind.TOO_LARGE
    if is_too_large and not file.deleted and language_of(file.path):
        return f"{file.skip}. Split it, or ignore it in .revmend.toml."
    return file.failure or static.failed.get(file.path)


def _little_read(file: FileChange, static: StaticResult) -> str:
    what = "a deleted file" if file.deleted else "this file"
    if names := static.narrowly_read.get(file.path):
        return f"{what} is checked only for {' and '.join(names)}"
    return f"no static check reads {what}"


def status_of(files: Sequence[FileOutcome]) -> Literal["complete", "partial"]:
    return "partial" if any(file.status == "failed" for file in files) else "complete"


def summarize(
    files: Sequence[FileOutcome], findings: Sequence[Finding], about: str, is_scan: bool = False
) -> str:
    """What the change does, if a model said, then the counts. A partial review says so first."""
    if not files:
        nothing = "There is no file to scan." if is_scan else "There is no change to review."
        return f"{nothing} Its commits hold {_tally(findings)}." if findings else nothing
    work, done, noun = (
        ("scan", "scanned", "file") if is_scan else ("review", "reviewed", "changed file")
    )
    statuses = Counter(file.status for file in files)
    sentences = []
    if statuses["failed"]:
        sentences.append(
            f"This {work} is partial: {counted(statuses['failed'], 'file')} "
            f"could not be fully {done}."
        )
    if about:
        sentences.append(about)
    coverage = f"{done.capitalize()} {statuses['reviewed']:,} of {counted(len(files), noun)}"
    if findings:
        sentences.append(f"{coverage}: {_tally(findings)}.")
    elif statuses["reviewed"] and not statuses["failed"]:
        sentences.append(f"{coverage}: no findings.")
    else:
        sentences.append(f"{coverage}.")
    return " ".join(sentences)


def _tally(findings: Sequence[Finding]) -> str:
    severities = Counter(finding.severity for finding in findings)
    by_severity = ", ".join(f"{severities[s]} {s}" for s in SEVERITIES if severities[s])
    return f"{counted(len(findings), 'finding')} ({by_severity})"
