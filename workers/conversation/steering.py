"""The commands that say when to review: `review`, `full`, `pause` and `resume`."""

from dataclasses import replace

from analyzers.render.escaping import code
from storage.audit import AuditEntry, record_audit_entry
from storage.pulls import set_paused
from storage.reviews import Idempotency, submit
from workers.conversation.exchange import Exchange
from workers.jobs.request import JobRequest, PullSource, new_review


def review(exchange: Exchange) -> str:
    return _start_review(exchange, afresh=False)


def full(exchange: Exchange) -> str:
    return _start_review(exchange, afresh=True)


def pause(exchange: Exchange) -> str:
    _switch(exchange, paused=True)
    lifts_nothing = " A pause lifts no gate." if exchange.occasion.stored.gate else ""
    return (
        "Paused: I will not review new pushes until `/revmend resume`. `/revmend review` still"
        f" works.{lifts_nothing}"
    )


def resume(exchange: Exchange) -> str:
    _switch(exchange, paused=False)
    exchange.occasion.queue("consider")
    return "Resumed: I will review new pushes, and the newest commit if I have not yet."


def _start_review(exchange: Exchange, *, afresh: bool) -> str:
    occasion = exchange.occasion
    pull = occasion.pull
    if pull.state != "open":
        return "This pull request is closed. Reopen it to have it reviewed."
    request = JobRequest(PullSource(pull.address, post=True, full=afresh))
    new = replace(
        new_review(request, occasion.resources.settings.github),
        installation_id=occasion.errand.installation_id,
        repository_id=pull.repository_id,
        head=pull.head_sha,
    )
    # No header can hold a line break, so no caller of the API can take this key.
    once = Idempotency(f"errand\n{pull.repository_id} {exchange.comment.id}", "comment")
    head = submit(occasion.database, new, once).head or pull.head_sha
    occasion.queue("announce")
    manner = " afresh" if afresh else ""
    return f"Reviewing {code(head[:7])}{manner}. The summary will show the result."


def _switch(exchange: Exchange, *, paused: bool) -> None:
    occasion, comment = exchange.occasion, exchange.comment
    if set_paused(occasion.database, occasion.key, paused):
        entry = AuditEntry(
            action="paused" if paused else "resumed",
            repository=occasion.key.repository,
            pull_number=occasion.key.number,
            actor=comment.login,
            reason=comment.words or None,
        )
        record_audit_entry(occasion.database, entry)
    occasion.queue("redraw")
