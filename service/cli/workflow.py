"""Leaves a review's results where a GitHub Actions job looks for them."""

import os
import tempfile
from pathlib import Path

from analyzers.render.escaping import inline
from analyzers.render.formats import render
from analyzers.render.markdown import Course, render_summary
from analyzers.render.markdown_layout import Medium
from analyzers.report import Report

# GitHub drops a step's summary of more than 1 MiB.
_ROOM = 1_000_000


def leave_results(report: Report, repository_url: str, not_posted: str | None) -> None:
    """Does nothing outside a job. `not_posted` says why the pull request does not show it."""
    if summary_file := os.environ.get("GITHUB_STEP_SUMMARY"):
        medium = Medium(
            repository_url=repository_url, base=report.base, head=report.head, room=_ROOM
        )
        course = Course(notices=(inline(not_posted),) if not_posted else ())
        _append(summary_file, render_summary(report, medium, {}, course))
    if output_file := os.environ.get("GITHUB_OUTPUT"):
        folder = Path(tempfile.mkdtemp(prefix="revmend-", dir=os.environ.get("RUNNER_TEMP")))
        as_json, as_sarif = folder / "report.json", folder / "report.sarif"
        as_json.write_text(render(report, "json"), encoding="utf-8")
        as_sarif.write_text(render(report, "sarif"), encoding="utf-8")
        outputs = {
            "status": report.status,
            "posted": "false" if not_posted else "true",
            "report": as_json,
            "sarif": as_sarif,
        }
        _append(output_file, "\n".join(f"{name}={value}" for name, value in outputs.items()))


def _append(path: str, text: str) -> None:
    with Path(path).open("a", encoding="utf-8") as file:
        file.write(text + "\n")
