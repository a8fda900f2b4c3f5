"""The errands that only listen: reactions, resolved threads, and what stood at the merge."""

from collections.abc import Sequence

import msgspec

from retrieval.change.content import text_of
from retrieval.snapshots.snapshot import Snapshot
from storage.errands import Errand
from storage.feedback_tables import VerdictKind
from storage.findings import LoggedFinding
from storage.verdicts import Verdict, record_verdict
from workers.conversation.occasion import Occasion
from workers.conversation.outcomes import is_applied
from workers.conversation.payloads import Poll, ThreadChange
from workers.github.checkout import open_pull
from workers.github.shapes import User
from workers.jobs.resources import Resources

_OPINIONS: dict[str, VerdictKind] = {
    "+1": "useful",
    "heart": "useful",
    "hooray": "useful",
    "rocket": "useful",
    "-1": "wrong",
    "confused": "wrong",
}


class _Reaction(msgspec.Struct):
    id: int
    content: str
    user: User | None = None


class _Counts(msgspec.Struct):
    total_count: int


class _Comment(msgspec.Struct):
    id: int
    in_reply_to_id: int | None = None
    reactions: _Counts | None = None

    @property
    def may_have_reactions(self) -> bool:
        return self.reactions is None or self.reactions.total_count > 0


def note_thread(errand: Errand, resources: Resources) -> None:
    """It is only logged: resolving a thread dismisses and waives nothing."""
    occasion, change = Occasion(errand, resources), msgspec.convert(errand.payload, ThreadChange)
    about = occasion.finding_of_thread(change.thread)
    if about and occasion.is_attended and not occasion.is_outsider(change.login):
        kind: VerdictKind = "resolved" if change.resolved else "unresolved"
        verdict = Verdict(kind=kind, source="thread", actor=change.login)
        record_verdict(occasion.database, about, verdict)


def gather_feedback(errand: Errand, resources: Resources) -> None:
    occasion = Occasion(errand, resources)
    if not occasion.is_attended or occasion.stored.review_id is None:
        return
    if msgspec.convert(errand.payload, Poll).closing and occasion.pull.merged:
        _note_merge(occasion, occasion.standing())
    comments = occasion.pull.session.read_all(f"{occasion.pull.api_path}/comments", list[_Comment])
    for comment in comments:
        if comment.in_reply_to_id is None and comment.may_have_reactions:
            _note_reactions(occasion, comment.id)


def _note_reactions(occasion: Occasion, comment_id: int) -> None:
    about = occasion.finding_of_thread(comment_id)
    if about is None:
        return
    path = f"/repos/{occasion.pull.address.repository}/pulls/comments/{comment_id}/reactions"
    reactions = occasion.pull.session.read_all(path, list[_Reaction])
    latest = {
        reaction.user.login: _OPINIONS[reaction.content]
        for reaction in sorted(reactions, key=lambda reaction: reaction.id)
        if reaction.user and reaction.content in _OPINIONS
    }
    for login, kind in latest.items():
        if not login.endswith("[bot]") and not occasion.is_outsider(login):
            verdict = Verdict(kind=kind, source="reaction", actor=login)
            record_verdict(occasion.database, about, verdict)


def _note_merge(occasion: Occasion, standing: Sequence[LoggedFinding]) -> None:
    outcomes: list[VerdictKind | None] = ["ignored"] * len(standing)
    # People apply a suggestion and merge at once, which cancels the review of that last push.
    if standing and not occasion.is_head_reviewed():
        with open_pull(occasion.pull, occasion.resources.mirrors) as (change, _):
            outcomes = [_unreviewed_outcome(about, change.head) for about in standing]
    for about, kind in zip(standing, outcomes, strict=True):
        if kind is not None:
            record_verdict(occasion.database, about, Verdict(kind=kind, source="merge"))


def _unreviewed_outcome(about: LoggedFinding, head: Snapshot) -> VerdictKind | None:
    """None if its code has changed in another way: only a review could tell whether that mends."""
    if is_applied(about.fix, head):
        return "fix_applied"
    source, flawed = text_of(head, about.finding.path), about.finding.code.strip()
    return "ignored" if source and flawed and flawed in source.text else None
