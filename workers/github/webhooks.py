"""Checks a webhook delivery's signature, and reads what it asks for."""

import hashlib
import hmac
import json
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs

import msgspec

from retrieval.errors import BadInput
from workers.github import comment_events
from workers.github.address import check_repository_name
from workers.github.pull_events import PULL_EVENTS, read_pull_event
from workers.github.repository_events import REPOSITORY_EVENTS, read_repository_event
from workers.github.shapes import Event, Repository
from workers.github.wanted import Ignored, IndexWanted, Wanted

_REMEDY = "Send the delivery as GitHub made it, with the content type application/json."
_COMMENT_EVENTS = {
    "issue_comment": comment_events.read_issue_comment,
    "pull_request_review_comment": comment_events.read_review_comment,
    "pull_request_review_thread": comment_events.read_review_thread,
}
SUBSCRIBED_EVENTS = (*PULL_EVENTS, *_COMMENT_EVENTS, "push", "repository")
_NEEDLESS_EVENTS = {
    "ping": "a ping only shows that deliveries arrive",
    "pull_request_review": "a review's comments arrive as deliveries of their own",
}


class _Repository(Repository):
    default_branch: str | None = None


class _PushEvent(Event, kw_only=True):
    ref: str
    repository: _Repository
    deleted: bool = False


def signature_matches(secret: str, body: bytes, header: str | None) -> bool:
    """Whether `header`, the X-Hub-Signature-256, signs `body`. An empty secret signs nothing."""
    if not secret or not header or not header.isascii():
        return False
    digest = hmac.new(secret.encode(errors="surrogateescape"), body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(f"sha256={digest}", header)


def read_delivery(event: str, body: bytes, content_type: str) -> Wanted | IndexWanted | Ignored:
    """`event` is the X-GitHub-Event header."""
    if not event:
        raise BadInput(f"The delivery has no X-GitHub-Event header. {_REMEDY}")
    payload = _read_payload(body, content_type)
    try:
        return _decide(event, payload)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(f"The {event} delivery is malformed: {error}. {_REMEDY}") from error


def _decide(event: str, payload: dict[str, Any]) -> Wanted | IndexWanted | Ignored:
    if event in PULL_EVENTS:
        wanted = read_pull_event(event, payload)
        if event == "pull_request" and isinstance(wanted, Wanted):
            return replace(wanted, errands=(*wanted.errands, *comment_events.polls_for(payload)))
        return wanted
    if event in _COMMENT_EVENTS:
        return _COMMENT_EVENTS[event](payload)
    if event in REPOSITORY_EVENTS:
        return read_repository_event(event, payload)
    if event == "push":
        return _decide_on_push(msgspec.convert(payload, _PushEvent))
    return Ignored(_NEEDLESS_EVENTS.get(event, f"revmend does not know the event {event[:60]!r}"))


def _decide_on_push(push: _PushEvent) -> IndexWanted | Ignored:
    if push.deleted or push.ref != f"refs/heads/{push.repository.default_branch}":
        return Ignored("the push is not to the default branch")
    check_repository_name(push.repository.full_name)
    return IndexWanted(push.repository.full_name, push.installation_id)


def _read_payload(body: bytes, content_type: str) -> dict[str, Any]:
    is_form = content_type.partition(";")[0].strip().lower() == "application/x-www-form-urlencoded"
    try:
        # curl labels whatever it sends as a form, so JSON is read under that label too.
        if is_form and not body.lstrip().startswith(b"{"):
            payload = json.loads(parse_qs(body.decode()).get("payload", [""])[0])
        else:
            payload = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The delivery holds no readable JSON. {_REMEDY}") from error
    if not isinstance(payload, dict):
        raise BadInput(f"The delivery is not a JSON object. {_REMEDY}")
    return payload
