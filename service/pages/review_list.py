"""The list of reviews, and the form that starts one."""

from typing import Literal

import structlog
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import ValidationError

from analyzers.report import SEVERITIES, Severity
from retrieval.errors import BadInput, Unavailable
from service.access.guards import TheForm, TheViewer
from service.access.vault import WrongKey
from service.access.viewer import Viewer
from service.api.backend import Backend, TheBackend
from service.api.errors import OUT_OF_SERVICE, in_plain_words
from service.api.forms import DiffForm, PullRequestForm
from service.api.submission import submit_form
from service.pages.rendering import render
from storage.dashboard.listing import ReviewFilter, page_of_reviews, reviewed_repositories
from storage.reviews import QueueFull
from storage.tables import STATUSES, UNFINISHED, Status
from workers.github.address import web_url

log = structlog.get_logger()

PAGE_SIZE = 50

router = APIRouter(prefix="/ui/reviews")


@router.get("")
def review_list(
    request: Request,
    backend: TheBackend,
    viewer: TheViewer,
    repository: str = "",
    status: Status | Literal["", "paused"] = "",
    severity: Severity | Literal[""] = "",
    before: str = "",
    after: str = "",
) -> Response:
    chosen = ReviewFilter(
        scope=viewer.scope,
        repository=repository or None,
        status=status or None,
        severity=severity or None,
    )
    listing = page_of_reviews(backend.database, chosen, PAGE_SIZE, before, after)
    return render(
        request,
        "reviews.html",
        listing=listing,
        chosen=chosen,
        is_busy=any(review.status in UNFINISHED for review in listing.reviews),
        repositories=reviewed_repositories(backend.database, viewer.scope),
        statuses=(*STATUSES, "paused"),
        severities=SEVERITIES,
    )


@router.get("/new")
def new_review_form(request: Request, backend: TheBackend, viewer: TheViewer) -> Response:
    return _form_page(request, backend, viewer, {}, None)


@router.post("/new")
def start_review(
    request: Request, backend: TheBackend, viewer: TheViewer, form: TheForm
) -> Response:
    try:
        review = submit_form(backend, viewer, _asked_for(form))
    except BadInput as error:
        return _form_page(request, backend, viewer, form, str(error))
    except HTTPException as error:
        return _form_page(request, backend, viewer, form, error.detail, error.status_code)
    except QueueFull as error:
        return _form_page(request, backend, viewer, form, str(error), 429)
    except Unavailable as error:
        log.error("request not served", path=request.url.path, cause=str(error))
        return _form_page(request, backend, viewer, form, OUT_OF_SERVICE, 503)
    return RedirectResponse(f"/ui/reviews/{review.id}", 303)


def _asked_for(form: dict[str, str]) -> PullRequestForm | DiffForm:
    try:
        if "diff" not in form:
            url = form.get("pull_request", "").strip()
            return PullRequestForm(pull_request=url, post="post" in form)
        if not form["diff"].strip():
            raise BadInput("The diff is empty. Paste what `git diff` prints.")
        # A browser sends every line end as CRLF.
        diff = form["diff"].replace("\r\n", "\n")
        return DiffForm(diff=diff, files=None, title=form.get("title", "").strip())
    except ValidationError as error:
        raise BadInput(in_plain_words(error.errors())) from None


def _can_post(backend: Backend) -> bool:
    """A diff needs no App, so the form outlives the loss of its key."""
    try:
        return backend.can_post
    except WrongKey:
        return False


def _form_page(
    request: Request,
    backend: Backend,
    viewer: Viewer,
    form: dict[str, str],
    problem: str | None,
    status: int = 422,
) -> Response:
    """It comes back with what was typed, so that a mistake loses nothing."""
    if viewer.role == "read":
        raise HTTPException(
            403, "You may read reviews, but not start one. Ask the operator for that right."
        )
    return render(
        request,
        "new_review.html",
        status if problem else 200,
        form=form,
        problem=problem,
        can_post=_can_post(backend),
        github_url=web_url(backend.jobs.github),
    )
