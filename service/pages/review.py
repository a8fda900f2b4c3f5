"""One review: its findings in the diff, its files, and what it cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response
from fastapi.responses import RedirectResponse

from analyzers.render.json import report_from_json
from analyzers.report import Report
from service.access.guards import TheViewer
from service.access.viewer import Viewer
from service.api.backend import Backend, TheBackend
from service.pages.addresses import on_github
from service.pages.layout import Layout, Numbered, files_of
from service.pages.patches import pieces_by_patch
from service.pages.rendering import render
from storage.dashboard.details import bench_run_of, call_at, calls_of, standing_verdicts
from storage.dashboard.diffs import changed_files, has_merged_patch
from storage.dashboard.retry import RETRIABLE, obstacle_to_retry
from storage.retention.remains import expiry_notice, remaining_findings
from storage.reviews import get_review
from storage.tables import UNFINISHED, ModelCallRow, ReviewRow

_STAGE_OF_PURPOSE = {"explore": "context", "fix": "repair", "verdict": "repair"}
"""Any other call belongs to the stage `model`."""
_WORST_FIRST = ("failed", "skipped", "reviewed")

router = APIRouter(prefix="/ui/reviews/{id}")

Number = Annotated[int, Path(ge=1, lt=2**31)]


@dataclass(frozen=True)
class Subject:
    """A review that the viewer may see."""

    backend: Backend
    viewer: Viewer
    review: ReviewRow
    report: Report | None
    bench_run: str | None

    def page(self, request: Request, template: str, **context: object) -> Response:
        database, review = self.backend.database, self.review
        may_retry = review.status in RETRIABLE and self.viewer.may_write(review.repository)
        return render(
            request,
            template,
            200,
            review=review,
            report=self.report,
            expiry=expiry_notice(review),
            bench_run=self.bench_run,
            address=f"/ui/reviews/{review.id}",
            github=on_github(review, self.backend.jobs.github),
            is_unfinished=review.status in UNFINISHED,
            will_go_on=review.status in UNFINISHED or review.waits_for is not None,
            may_retry=may_retry,
            obstacle=obstacle_to_retry(database, review) if may_retry else None,
            has_patch=has_merged_patch(database, review.id),
            coverage=Counter(file.status for file in (self.report.files if self.report else ())),
            **context,
        )

    def page_without_report(self, request: Request) -> Response:
        if self.review.expired_at is None:
            return self.page(request, "review/waiting.html")
        return self.page(
            request,
            "review/expired.html",
            findings=remaining_findings(self.backend.database, self.review.id),
            verdicts=standing_verdicts(self.backend.database, self.review),
        )


class Stage(NamedTuple):
    name: str
    seconds: float | None
    calls: int
    input_tokens: int
    output_tokens: int


def _subject(backend: TheBackend, viewer: TheViewer, id: str) -> Subject:
    review = get_review(backend.database, id)
    bench_run = bench_run_of(backend.database, id)
    if review is None or not viewer.may_see(review.repository, bench_run):
        raise HTTPException(404, "There is no such review, or it is not yours to see.")
    report = report_from_json(review.report) if review.report else None
    return Subject(backend, viewer, review, report, bench_run)


TheSubject = Annotated[Subject, Depends(_subject)]


@router.get("")
def review_page(request: Request, subject: TheSubject) -> Response:
    if subject.report is None:
        return subject.page_without_report(request)
    return _diff_page(request, subject, subject.report, None)


@router.get("/findings")
def finding_page(subject: TheSubject, fingerprint: str) -> Response:
    """Leads to the finding, on the page of its file."""
    if subject.review.expired_at:
        return RedirectResponse(f"/ui/reviews/{subject.review.id}", 303)
    files = files_of(subject.report, ()).values() if subject.report else ()
    for file in files:
        for number, finding in file.findings:
            if finding.fingerprint == fingerprint:
                place = f"files/{file.number}#finding-{number}"
                return RedirectResponse(f"/ui/reviews/{subject.review.id}/{place}", 303)
    raise HTTPException(404, "This review has no such finding. Its page lists those it has.")


@router.get("/files")
def files_page(request: Request, subject: TheSubject) -> Response:
    if subject.report is None:
        return subject.page_without_report(request)
    diffs = changed_files(subject.backend.database, subject.review.id)
    changed = files_of(subject.report, diffs).values()
    files = [
        file
        for status in _WORST_FIRST
        for file in changed
        if file.outcome and file.outcome.status == status
    ]
    return subject.page(request, "review/files.html", files=files)


@router.get("/files/{number}")
def file_page(request: Request, subject: TheSubject, number: Number) -> Response:
    if subject.report is None:
        return subject.page_without_report(request)
    return _diff_page(request, subject, subject.report, number)


@router.get("/calls")
def calls_page(request: Request, subject: TheSubject) -> Response:
    calls = calls_of(subject.backend.database, subject.review.id)
    seconds = subject.report.usage.seconds if subject.report else {}
    return subject.page(request, "review/calls.html", calls=calls, stages=_stages(seconds, calls))


@router.get("/calls/{number}")
def call_page(request: Request, subject: TheSubject, number: Number) -> Response:
    call = call_at(subject.backend.database, subject.review.id, number - 1)
    if call is None:
        raise HTTPException(404, "This review made no such call. Its page lists those it made.")
    return subject.page(request, "review/call.html", call=call, number=number)


def _diff_page(request: Request, subject: Subject, report: Report, only: int | None) -> Response:
    database, review = subject.backend.database, subject.review
    layout = Layout(
        database, review.id, report, on_github(review, subject.backend.jobs.github), only
    )
    if only is not None and not layout.shown:
        raise HTTPException(404, "This review has no such file. Its page lists those it has.")
    findings = [Numbered(*each) for each in enumerate(report.findings, 1)]
    is_live = subject.bench_run is None
    return subject.page(
        request,
        "review/changes.html",
        layout=layout,
        only=only,
        findings=findings,
        by_fingerprint={each.finding.fingerprint: each for each in findings},
        patches=pieces_by_patch(each.finding for file in layout.shown for each in file.findings),
        verdicts=standing_verdicts(database, review) if is_live else {},
        may_judge=is_live and subject.viewer.may_write(review.repository),
    )


def _stages(seconds: dict[str, float], calls: Sequence[ModelCallRow]) -> list[Stage]:
    """Tokens count for all attempts, as they were paid for. Times are those of the last."""
    paid: dict[str, list[ModelCallRow]] = {name: [] for name in seconds}
    for call in calls:
        if not call.reused:
            paid.setdefault(_STAGE_OF_PURPOSE.get(call.purpose, "model"), []).append(call)
    return [
        Stage(
            name,
            seconds.get(name),
            len(made),
            sum(call.input_tokens for call in made),
            sum(call.output_tokens for call in made),
        )
        for name, made in paid.items()
    ]
