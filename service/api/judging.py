"""Gives a verdict or deletes a learning, for those who may: from the API and from the pages."""

from fastapi import HTTPException

from analyzers.security.secrets.masking import mask_text
from service.access.viewer import Viewer
from service.api.backend import Backend
from service.api.forms import VerdictForm
from storage import learnings
from storage.findings import finding_in_review
from storage.retention.remains import expiry_notice
from storage.reviews import get_review
from storage.verdicts import Verdict, record_verdict


def record_opinion(
    backend: Backend, viewer: Viewer, review_id: str, fingerprint: str, form: VerdictForm
) -> None:
    about = finding_in_review(backend.database, review_id, fingerprint)
    review = get_review(backend.database, review_id) if about is None else None
    if review and viewer.scope.includes(review.repository) and (notice := expiry_notice(review)):
        raise HTTPException(410, notice)
    if about is None or not viewer.scope.includes(about.repository):
        raise HTTPException(
            404,
            "No live review with this id has a finding with this fingerprint. The report at"
            " GET /reviews/{id} lists them.",
        )
    if not viewer.may_write(about.repository):
        raise HTTPException(
            403, "You may only read here. A verdict needs the role submit, or write access."
        )
    reason = mask_text(form.reason) if form.reason else None
    verdict = Verdict(kind=form.kind, source="api", actor=viewer.actor, reason=reason)
    record_verdict(backend.database, about, verdict)


def forget_learning(backend: Backend, viewer: Viewer, learning_id: int) -> None:
    repository = learnings.repository_of_learning(backend.database, learning_id)
    if repository is not None and viewer.scope.includes(repository):
        if not viewer.may_delete_learnings(repository):
            raise HTTPException(
                403, "Deleting a learning needs the role admin, or write access to its repository."
            )
        if learnings.delete_learning(backend.database, learning_id, viewer.actor):
            return
    raise HTTPException(404, "There is no learning with this id. GET /learnings lists them.")
