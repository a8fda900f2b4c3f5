"""Reads the deliveries that carry what people say: comments, threads, and times to poll."""

from typing import Any

import msgspec

from retrieval.change.decoding import printable
from storage.errands import NewErrand
from workers.conversation.payloads import Comment, Poll, ThreadChange
from workers.conversation.reading import asks, dismisses, kept, own_words, read_command
from workers.github.address import PullAddress
from workers.github.shapes import Event, Post, User
from workers.github.wanted import Ignored, Wanted


class _Pull(msgspec.Struct):
    number: int


class _Issue(_Pull):
    pull_request: dict[str, Any] | None = None


class _Thread(msgspec.Struct):
    comments: list[Post]


class _Event(Event, kw_only=True):
    action: str
    sender: User | None = None


class _IssueCommentEvent(_Event, kw_only=True):
    issue: _Issue
    comment: Post


class _PullEvent(_Event, kw_only=True):
    pull_request: _Pull


class _ReviewCommentEvent(_PullEvent, kw_only=True):
    comment: Post


class _ThreadEvent(_PullEvent, kw_only=True):
    thread: _Thread


def read_issue_comment(payload: dict[str, Any]) -> Wanted | Ignored:
    event = msgspec.convert(payload, _IssueCommentEvent)
    if event.issue.pull_request is None:
        return Ignored("the comment is on an issue, not on a pull request")
    return _read_comment(event, event.issue.number, event.comment, thread=None)


def read_review_comment(payload: dict[str, Any]) -> Wanted | Ignored:
    event = msgspec.convert(payload, _ReviewCommentEvent)
    thread = event.comment.in_reply_to_id or event.comment.id
    return _read_comment(event, event.pull_request.number, event.comment, thread)


def read_review_thread(payload: dict[str, Any]) -> Wanted | Ignored:
    event = msgspec.convert(payload, _ThreadEvent)
    if event.action not in ("resolved", "unresolved"):
        return Ignored(f"the action {event.action[:60]!r} is no verdict")
    if event.sender is None or event.sender.is_bot:
        return Ignored("no person is named as having changed the thread")
    first = min(event.thread.comments, key=lambda comment: comment.id, default=None)
    if first is None or first.user is None or not first.user.is_bot:
        return Ignored("the thread is not about a finding")
    change = ThreadChange(first.id, event.sender.login, resolved=event.action == "resolved")
    errand = _errand("thread", event, event.pull_request.number, change)
    return Wanted(reason="the verdict will be logged", errands=(errand,))


def polls_for(payload: dict[str, Any]) -> tuple[NewErrand, ...]:
    """For a `pull_request` event. Reactions have no webhook, so pushes and closing stand in."""
    event = msgspec.convert(payload, _PullEvent)
    if event.action not in ("synchronize", "closed"):
        return ()
    poll = Poll(closing=event.action == "closed")
    return (_errand("feedback", event, event.pull_request.number, poll),)


def _read_comment(
    event: _Event, number: int, comment: Post, thread: int | None
) -> Wanted | Ignored:
    if event.action != "created":
        return Ignored("only a new comment is read, not an edit or a deletion")
    if comment.user is None or comment.user.is_bot:
        return Ignored("the comment is not from a person")
    body = printable(comment.body or "")
    if command := read_command(body):
        name, words = command.name[:60], kept(command.argument)
    elif comment.in_reply_to_id is None:
        return Ignored("the comment holds no command")
    else:
        name, words = None, kept(own_words(body))
        if not (dismisses(words) or asks(words)):
            return Ignored("the reply holds no command, dismissal or question")
    said = Comment(comment.id, comment.user.login, thread, name, words)
    # The two sorts of comment are numbered apart.
    key = f"{'issue' if thread is None else 'review'} comment {comment.id}"
    errand = _errand("comment", event, number, said, key)
    return Wanted(reason="the comment will be read", errands=(errand,))


def _errand(
    kind: str, event: _Event, number: int, payload: msgspec.Struct, key: str | None = None
) -> NewErrand:
    owner, _, name = event.repository.full_name.partition("/")
    address = PullAddress(owner, name, number)
    return NewErrand(
        kind=kind,
        repository=address.repository,
        repository_id=event.repository.id,
        pull_number=address.number,
        installation_id=event.installation_id,
        payload=msgspec.to_builtins(payload),
        key=key,
    )
