"""What a review's buttons do: retry it, download its results, and judge a finding."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import RedirectResponse

from analyzers.render.sarif import render_sarif
from retrieval.change.decoding import printable
from retrieval.errors import BadInput
from service.access.guards import TheForm
from service.api import submission
from service.api.forms import VerdictForm
from service.api.judging import record_opinion
from service.pages.review import Number, Subject, TheSubject
from storage.dashboard.diffs import merged_patch
from storage.retention.remains import expiry_notice

_PLACE_IN_A_REVIEW = re.compile(r"(/files/[0-9]{1,10})?#finding-[0-9]{1,10}")
_PATCH = "text/x-diff"
_OPINIONS = {"useful": VerdictForm(kind="useful"), "wrong": VerdictForm(kind="wrong")}

router = APIRouter(prefix="/ui/reviews/{id}")


def _unexpired(subject: TheSubject) -> Subject:
    if notice := expiry_notice(subject.review):
        raise HTTPException(410, notice)
    return subject


Unexpired = Annotated[Subject, Depends(_unexpired)]


@router.post("/retry")
def retry(subject: TheSubject, form: TheForm) -> Response:
    if not subject.viewer.may_write(subject.review.repository):
        raise HTTPException(403, "You may read this review, but not retry it. Ask a maintainer.")
    submission.retry(subject.backend, subject.viewer, subject.review)
    return RedirectResponse(f"/ui/reviews/{subject.review.id}", 303)


@router.post("/verdict")
def judge_finding(subject: TheSubject, form: TheForm) -> Response:
    opinion, place = _OPINIONS.get(form.get("kind", "")), form.get("place", "")
    if opinion is None:
        raise BadInput("The form names no verdict. Go back, and press Useful or Wrong.")
    review_id, fingerprint = subject.review.id, form.get("fingerprint", "")
    record_opinion(subject.backend, subject.viewer, review_id, fingerprint, opinion)
    known_place = place if _PLACE_IN_A_REVIEW.fullmatch(place) else ""
    return RedirectResponse(f"/ui/reviews/{review_id}{known_place}", 303)


@router.get("/sarif")
def download_sarif(subject: Unexpired) -> Response:
    if subject.report is None:
        raise HTTPException(404, "This review has no report. Its page says why.")
    return _download(subject, render_sarif(subject.report), ".sarif", "application/sarif+json")


@router.get("/patch")
def download_patch(subject: Unexpired) -> Response:
    patch = merged_patch(subject.backend.database, subject.review.id)
    if patch is None:
        raise HTTPException(404, "This review has no patch. Each finding says if it has a fix.")
    return _download(subject, patch, ".patch", _PATCH)


@router.get("/findings/{number}/patch")
def download_fix(subject: Unexpired, number: Number) -> Response:
    report = subject.report
    has_finding = report is not None and number <= len(report.findings)
    fix = report.fix_for(report.findings[number - 1]) if report and has_finding else None
    if fix is None:
        raise HTTPException(404, "There is no such fix. Each finding says if it has one.")
    return _download(subject, fix.patch, f"-{number}.patch", _PATCH)


def _download(subject: Subject, content: str, ending: str, media_type: str) -> Response:
    disposition = f'attachment; filename="revmend-{subject.review.id[:8]}{ending}"'
    return Response(printable(content), 200, {"Content-Disposition": disposition}, media_type)
