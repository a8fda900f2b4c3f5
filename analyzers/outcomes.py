"""What became of each changed file, and of the review as a whole."""

from collections import Counter
from collections.abc import Sequence

from analyzers.render.counts import counted
from analyzers.report import SEVERITIES, FileOutcome, Finding
from analyzers.review.reviewer import ModelReview
from analyzers.security.analysis import StaticResult
from retrieval.change.change import FileChange


def file_outcome(
    file: FileChange, static: StaticResult, by_model: ModelReview | None
) -> FileOutcome:
    path = file.path
    if file.ignored:
        return FileOutcome(path=path, status="skipped", reason=str(file.skip))
    failure = file.failure or static.failed.get(path) or (by_model and by_model.failed.get(path))
    if failure:
        return FileOutcome(path=path, status="failed", reason=failure)
    if file.skip:
        checked = "; only the static checks read it" if path in static.analysed else ""
        return FileOutcome(path=path, status="skipped", reason=f"{file.skip}{checked}")
    if by_model or path in static.analysed:
        return FileOutcome(path=path, status="reviewed")
    what = "a deleted file" if file.deleted else "this file"
    return FileOutcome(
        path=path, status="skipped", reason=f"no model is set, and no static check reads {what}"
    )


def summarize(files: Sequence[FileOutcome], findings: Sequence[Finding], about: str) -> str:
    """What the change does, if a model said, then the counts. A partial review says so first."""
    if not files:
        return "There is no change to review."
    statuses = Counter(file.status for file in files)
    severities = Counter(finding.severity for finding in findings)
    sentences = []
    if statuses["failed"]:
        sentences.append(
            f"This review is partial: {counted(statuses['failed'], 'file')} "
            "could not be fully reviewed."
        )
    if about:
        sentences.append(about)
    coverage = f"Reviewed {statuses['reviewed']} of {counted(len(files), 'changed file')}"
    if findings:
        by_severity = ", ".join(f"{severities[s]} {s}" for s in SEVERITIES if severities[s])
        sentences.append(f"{coverage}: {counted(len(findings), 'finding')} ({by_severity}).")
    elif statuses["reviewed"] and not statuses["failed"]:
        sentences.append(f"{coverage}: no findings.")
    else:
        sentences.append(f"{coverage}.")
    return " ".join(sentences)
