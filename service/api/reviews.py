"""The routes that submit and read reviews."""

import asyncio
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from service.access.viewer import Viewer
from service.api.backend import Backend, TheBackend
from service.api.bodies import MAX_BODY_MEBIBYTES, read_body
from service.api.errors import documented
from service.api.replies import Accepted, ExpiredFinding, Expiry, Review, ReviewPage, ReviewSummary
from service.api.submission import retry, submit
from service.api.token import TOKEN_REFUSALS, TheCaller, require_submitter, require_token
from storage import reviews
from storage.dashboard.details import bench_run_of
from storage.database import DatabaseUnavailable
from storage.retention.remains import expiry_notice, remaining_findings
from storage.tables import UNFINISHED, ReviewRow, Status
from workers.jobs.request import repository_name

MAX_WAIT_SECONDS = 600
_FIRST_POLL_SECONDS, _LAST_POLL_SECONDS = 0.05, 0.5
_QUEUE_IS_FULL = "The queue is full. `Retry-After` says when to try again."

router = APIRouter(
    dependencies=[Depends(require_token)],
    responses=documented(
        {
            **TOKEN_REFUSALS,
            422: "The request cannot be carried out as it is.",
            503: "The database is unavailable, or its disk is full. Try again.",
        }
    ),
)

Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to wait for the review. More than {MAX_WAIT_SECONDS} count as that.",
    ),
]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=255,
        description="From one token, the same key with the same body gives the same review.",
    ),
]


@router.post(
    "/review",
    dependencies=[Depends(require_submitter)],
    status_code=202,
    response_model=Accepted,
    response_description="It is stored. `Location` gives its address.",
    responses={
        200: {"model": Review, "description": "It finished within `wait`, well or not."},
        **documented(
            {
                403: "The token may only read, or is limited to other repositories.",
                409: "The Idempotency-Key was used with another body.",
                413: f"The body is larger than {MAX_BODY_MEBIBYTES} MiB.",
                429: _QUEUE_IS_FULL,
            }
        ),
    },
)
async def submit_review(
    request: Request,
    backend: TheBackend,
    caller: TheCaller,
    wait: Wait = 0,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Starts the review of a repository's change, a pull request or a diff."""
    # FastAPI would read a declared body before the token is checked.
    body = await read_body(request)
    review = await run_in_threadpool(submit, backend, caller, body, idempotency_key)
    headers = {"Location": f"/reviews/{review.id}"}
    status = await _await_end(request, backend, review, min(wait, MAX_WAIT_SECONDS))
    if wait and status not in UNFINISHED:
        return await run_in_threadpool(_whole_review, backend, caller, review.id, headers)
    return Accepted(id=review.id, status=status).response(202, headers)


@router.get(
    "/reviews/{id}",
    response_model=Review,
    response_description="The review.",
    responses=documented({404: "There is no such review, or the token may not see it."}),
)
def get_review(backend: TheBackend, caller: TheCaller, id: str) -> Response:
    """Gives a review's status and, once it is made, its report."""
    return _whole_review(backend, caller, id)


@router.post(
    "/reviews/{id}/retry",
    status_code=202,
    dependencies=[Depends(require_submitter)],
    response_model=Accepted,
    response_description="It is queued again, or had not ended.",
    responses=documented(
        {
            403: "The token may only read.",
            404: "There is no such review, or the token may not see it.",
            429: _QUEUE_IS_FULL,
        }
    ),
)
def retry_review(backend: TheBackend, caller: TheCaller, id: str) -> Response:
    """Runs a failed or partial review again. Model calls that it has finished cost nothing."""
    retry(backend, caller, _visible_review(backend, caller, id))
    accepted = Accepted(id=id, status=_status_of(backend, id))
    return accepted.response(202, {"Location": f"/reviews/{id}"})


@router.get("/reviews", response_model=ReviewPage, response_description="One page.")
def list_reviews(
    request: Request,
    backend: TheBackend,
    caller: TheCaller,
    status: Status | None = None,
    repository: Annotated[str | None, Query(description="`owner/name`, a URL or a folder.")] = None,
    limit: Annotated[int, Query(ge=1, le=200, description="Reviews on a page.")] = 50,
    before: Annotated[str | None, Query(description="Set by `next`.")] = None,
) -> Response:
    """Lists reviews, the newest first."""
    rows = reviews.list_reviews(
        backend.database,
        scope=caller.scope,
        limit=limit + 1,
        status=status,
        repository=repository_name(repository, backend.jobs.github) if repository else None,
        before=before,
    )
    next_page = None
    if len(rows) > limit:
        next_page = "/reviews?" + request.url.include_query_params(before=rows[limit - 1].id).query
    summaries = [ReviewSummary.model_validate(row) for row in rows[:limit]]
    return ReviewPage(reviews=summaries, next=next_page).response()


def _whole_review(
    backend: Backend, caller: Viewer, review_id: str, headers: dict[str, str] | None = None
) -> Response:
    review = _visible_review(backend, caller, review_id)
    reply = Review.model_validate(review)
    if notice := expiry_notice(review):
        findings = remaining_findings(backend.database, review_id)
        reply.expiry = Expiry(
            detail=notice, findings=[ExpiredFinding.model_validate(row) for row in findings]
        )
    return reply.response(headers=headers)


def _status_of(backend: Backend, review_id: str) -> Status:
    status = reviews.get_status(backend.database, review_id)
    if status is None:
        raise HTTPException(404, "The review was deleted with its repository's data.")
    return status


def _visible_review(backend: Backend, caller: Viewer, review_id: str) -> ReviewRow:
    review = reviews.get_review(backend.database, review_id)
    bench_run = bench_run_of(backend.database, review_id)
    if review is None or not caller.may_see(review.repository, bench_run):
        raise HTTPException(404, "There is no review with this id. GET /reviews lists them.")
    return review


async def _await_end(
    request: Request, backend: Backend, review: ReviewRow, seconds: float
) -> Status:
    """The last status seen. Between looks it holds neither a thread nor a connection."""
    status, pause = review.status, _FIRST_POLL_SECONDS
    deadline = time.monotonic() + seconds
    while status in UNFINISHED and (left := deadline - time.monotonic()) > 0:
        if backend.closing.is_set() or await request.is_disconnected():
            break
        await asyncio.sleep(min(pause, left))
        pause = min(pause * 1.2, _LAST_POLL_SECONDS)
        # The job is stored, so an outage here must not look like a refusal.
        with suppress(DatabaseUnavailable):
            status = await run_in_threadpool(_status_of, backend, review.id)
    return status
