"""Takes over what revmend's markers show on a page and the stored past does not know.

A run with no database learns its whole past so. The service learns what it has lost with an old
backup or a purge, or what the Action posted before it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from analyzers.continuity import Past
from storage.verdicts import Dismissal
from workers.publishing.markers import record_in
from workers.publishing.page import Page
from workers.publishing.records import Objection, Record, unpack


@dataclass(frozen=True, kw_only=True)
class Shown:
    summary: Past = field(default_factory=Past)
    commented: tuple[Past, ...] = ()
    """One for each comment. A run may have ended before its summary, or that may be deleted."""
    comments: Mapping[str, int] = field(default_factory=dict)
    """Their ids by fingerprint, also of those that were deleted."""
    dismissals: Mapping[str, Dismissal] = field(default_factory=dict)
    """None is a waiver: the author of a pull request may be able to edit our comments."""

    @property
    def pasts(self) -> list[Past]:
        return [self.summary, *self.commented]


def read_shown(page: Page) -> Shown:
    summary = page.summary()
    whole = (unpack(record_in(summary.body)) if summary else None) or Record()
    summarized = {each.finding.fingerprint for each in whole.past.findings}
    comments, objections, commented = dict(whole.comments), dict(whole.dismissals), []
    # Where a workflow has commented too, our own comment is the finding's.
    for comment in sorted(page.findings_to_adopt(), key=lambda each: each.is_ours):
        comments[comment.fingerprint] = comment.id
        record = unpack(record_in(comment.body))
        if record is None or comment.fingerprint in summarized:
            continue
        part = record.about(comment.fingerprint)
        commented.append(part.past)
        # Any workflow writes under that one name, so its word silences no finding.
        if comment.is_ours:
            objections |= part.dismissals
    dismissals = {name: _unwaived(objection) for name, objection in objections.items()}
    return Shown(
        summary=whole.past, commented=tuple(commented), comments=comments, dismissals=dismissals
    )


def _unwaived(objection: Objection) -> Dismissal:
    return Dismissal(actor=objection.actor, reason=objection.reason, waives=False)
