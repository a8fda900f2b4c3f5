"""Reads what a delivery about a pull request, a check run or a merge queue asks for."""

from typing import Any

import msgspec

from analyzers.security.secrets.masking import mask_text
from retrieval.change.decoding import printable
from storage.errands import NewErrand
from workers.github.address import PullAddress, check_repository_name
from workers.github.shapes import CommitId, Event
from workers.github.wanted import Ignored, ReviewWanted, Wanted

PULL_EVENTS = ("pull_request", "check_run", "check_suite", "merge_group")

_NEW_CODE_ACTIONS = ("opened", "reopened", "synchronize", "ready_for_review")
_LABEL_ACTIONS = ("labeled", "unlabeled")


class _Head(msgspec.Struct):
    sha: CommitId


class _Pull(msgspec.Struct):
    number: int
    state: str
    head: _Head
    title: str | None = None
    draft: bool | None = None
    updated_at: str | None = None


class _Event(Event, kw_only=True):
    action: str

    def errand(self, kind: str, pull_number: int | None, **payload: Any) -> NewErrand:
        check_repository_name(self.repository.full_name)
        return NewErrand(
            kind=kind,
            repository=self.repository.full_name,
            repository_id=self.repository.id,
            pull_number=pull_number,
            installation_id=self.installation_id,
            payload=payload,
        )


class _PullEvent(_Event, kw_only=True):
    pull_request: _Pull
    before: str | None = None
    changes: dict[str, Any] | None = None


class _AtCommit(msgspec.Struct):
    head_sha: CommitId


def read_pull_event(event: str, payload: dict[str, Any]) -> Wanted | Ignored:
    """`event` is one of `PULL_EVENTS`."""
    if event == "pull_request":
        return _on_pull(msgspec.convert(payload, _PullEvent))
    delivery = msgspec.convert(payload, _Event)
    head = msgspec.convert(payload.get(event), _AtCommit).head_sha
    if event == "merge_group" and delivery.action == "checks_requested":
        errand = delivery.errand("merge_group", None, head=head)
        return Wanted(reason="the merge group will get its check", errands=(errand,))
    if event != "merge_group" and delivery.action == "rerequested":
        # The payload's `pull_requests` is empty for a fork, so the head is looked up.
        errand = delivery.errand("rerun", None, head=head)
        return Wanted(reason="the head will be reviewed again", errands=(errand,))
    return Ignored(f"the action {delivery.action[:60]!r} asks for no check")


def _on_pull(delivery: _PullEvent) -> Wanted | Ignored:
    pull, action = delivery.pull_request, delivery.action
    owner, _, name = delivery.repository.full_name.partition("/")
    address = PullAddress(owner, name, pull.number)
    if action == "closed":
        errand = delivery.errand("redraw", pull.number)
        return Wanted(reason="its reviews will be cancelled", errands=(errand,))
    if pull.state != "open":
        return Ignored("the pull request is closed")
    is_retargeted = action == "edited" and "base" in (delivery.changes or {})
    has_new_code = action in _NEW_CODE_ACTIONS or is_retargeted
    if action in _LABEL_ACTIONS or (has_new_code and pull.draft):
        errand = delivery.errand(
            "consider", pull.number, head=pull.head.sha, label=not has_new_code, moved=is_retargeted
        )
        return Wanted(reason="the repository's config will decide on a review", errands=(errand,))
    if not has_new_code:
        return Ignored(f"the action {action[:60]!r} changes no code")
    review = ReviewWanted(
        address=address,
        installation_id=delivery.installation_id,
        repository_id=delivery.repository.id,
        head=pull.head.sha,
        title=mask_text(printable(pull.title or "")),
        pushed_over=delivery.before,
        updated_at=pull.updated_at or "",
    )
    errand = delivery.errand("announce", pull.number)
    return Wanted(reason="the head will be reviewed", review=review, errands=(errand,))
