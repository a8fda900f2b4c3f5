"""The route that GitHub delivers to."""

from dataclasses import replace
from typing import Annotated

import structlog
from fastapi import APIRouter, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from retrieval.errors import BadInput
from service.api.backend import Backend, TheBackend
from service.api.bodies import MAX_BODY_MEBIBYTES, read_body
from service.api.errors import documented
from service.api.replies import Accepted, Receipt
from storage.deliveries import accept_delivery, note_delivery
from storage.reviews import NewReview
from storage.warm_ups import request_warm_up
from workers.github.wanted import Ignored, IndexWanted, ReviewWanted, Wanted
from workers.github.webhooks import read_delivery, signature_matches
from workers.jobs.request import JobRequest, PullSource, new_review

log = structlog.get_logger()

_LONGEST_HEADER = 255

router = APIRouter()


@router.post(
    "/webhooks/github",
    status_code=202,
    response_model=Accepted,
    response_description="The review is stored. A redelivery gives the same one, unless it failed.",
    responses={
        200: {"model": Receipt, "description": "The event needs no review."},
        **documented(
            {
                401: "The signature is missing or wrong.",
                403: "No webhook secret is set.",
                413: f"The body is larger than {MAX_BODY_MEBIBYTES} MiB.",
                422: "The delivery is malformed.",
                503: "The database is unavailable. Redeliver it.",
            }
        ),
    },
)
async def receive_delivery(
    request: Request,
    backend: TheBackend,
    signature: Annotated[str, Header(alias="X-Hub-Signature-256")] = "",
    event: Annotated[str, Header(alias="X-GitHub-Event")] = "",
    delivery_id: Annotated[str, Header(alias="X-GitHub-Delivery")] = "",
) -> Response:
    """Takes GitHub's deliveries, signed with the App's webhook secret."""
    github = await run_in_threadpool(backend.jobs.github.current)
    if not github.webhook_secret:
        raise HTTPException(
            403,
            "Webhooks are off. Register the App at /ui/setup, or set REVMEND_GITHUB_WEBHOOK_SECRET"
            " to its webhook secret.",
        )
    body = await read_body(request) if signature else b""
    if signature_matches(github.previous_webhook_secret or "", body, signature):
        log.warning("delivery signed with the previous secret", delivery=delivery_id)
    elif not signature_matches(github.webhook_secret, body, signature):
        log.warning("delivery refused", cause="its signature is missing or wrong")
        raise HTTPException(
            401,
            f"The X-Hub-Signature-256 signature is {'wrong' if signature else 'missing'}. Give"
            " GitHub the same webhook secret as REVMEND_GITHUB_WEBHOOK_SECRET.",
        )
    for name, value in (("X-GitHub-Delivery", delivery_id), ("X-GitHub-Event", event)):
        if not 0 < len(value) <= _LONGEST_HEADER:
            raise BadInput(f"The {name} header is missing or too long. Send it as GitHub does.")
    content_type = request.headers.get("content-type", "")
    return await run_in_threadpool(_store, backend, delivery_id, event, body, content_type)


def _store(
    backend: Backend, delivery_id: str, event: str, body: bytes, content_type: str
) -> Response:
    try:
        wanted = read_delivery(event, body, content_type)
    except BadInput as error:
        note_delivery(backend.database, delivery_id, event, "refused", str(error))
        raise
    if not (isinstance(wanted, Ignored) or _is_admitted(backend, wanted)):
        wanted = Ignored("the operator's policy does not serve the repository")
    if isinstance(wanted, Ignored):
        note_delivery(backend.database, delivery_id, event, "ignored", wanted.reason)
        return Receipt(status="ignored", reason=wanted.reason).response()
    if isinstance(wanted, IndexWanted):
        reason = "the default branch will be indexed"
        request_warm_up(backend.database, wanted.repository, wanted.installation_id)
        note_delivery(backend.database, delivery_id, event, "queued", reason)
        backend.wake()
        return Receipt(status="queued", reason=reason).response()
    new = _new_review(backend, wanted.review) if wanted.review else None
    review = accept_delivery(backend.database, delivery_id, event, new, wanted.errands)
    backend.wake()
    if review is None:
        return Receipt(status="queued", reason=wanted.reason).response()
    log.info("review accepted", review=review.id, delivery=delivery_id)
    return Accepted.model_validate(review).response(202, {"Location": f"/reviews/{review.id}"})


def _is_admitted(backend: Backend, wanted: Wanted | IndexWanted) -> bool:
    """What is stored of a repository is looked after even if that is no longer served."""
    is_upkeep = isinstance(wanted, Wanted) and wanted.is_upkeep
    return is_upkeep or backend.jobs.terms_for(wanted.repository).served


def _new_review(backend: Backend, wanted: ReviewWanted) -> NewReview:
    source = PullSource(
        wanted.address,
        backend.can_post,
        automatic=True,
        pushed_over=wanted.pushed_over,
        updated_at=wanted.updated_at,
    )
    return replace(
        new_review(JobRequest(source), backend.jobs.github),
        installation_id=wanted.installation_id,
        repository_id=wanted.repository_id,
        head=wanted.head,
        title=wanted.title,
    )
