"""Brings earlier comments up to date by editing them, which notifies nobody."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzers.continuity import Tracked
from analyzers.render.escaping import code
from analyzers.render.markdown_finding import shows_a_fix
from analyzers.render.markdown_layout import Medium
from workers.github.patches import listed_hunks
from workers.github.threads import set_resolved
from workers.publishing.inline_comments import with_late_fix
from workers.publishing.markers import standing_of, with_standing
from workers.publishing.page import Page, PostedFinding
from workers.publishing.standing import Standing


class _Label(NamedTuple):
    name: str
    line: str


def mark_comments(standing: Standing, page: Page, posted: Sequence[PostedFinding]) -> None:
    """A thread is resolved only when its label changes, so one that a person reopens stays open."""
    by_fingerprint = {each.finding.fingerprint: each for each in standing.past.findings}
    changes: dict[PostedFinding, _Label] = {}
    for comment in posted:
        known, shown = by_fingerprint.get(comment.fingerprint), standing_of(comment.body)
        label = _label(known, standing, shown) if known else None
        if label and label.name != shown:
            changes[comment] = label
    # The edit comes last, since it is what tells a later attempt that this is done.
    resolved = {comment.id: label.name != "open" for comment, label in changes.items()}
    set_resolved(page.pull, resolved, page.guard)
    for comment, label in changes.items():
        page.edit_comment(comment, standing.recorded(with_standing(comment.body, *label)))


def add_late_fixes(
    standing: Standing, page: Page, posted: Sequence[PostedFinding], medium: Medium
) -> None:
    """Static results may be posted before the model has written their fixes."""
    fixed = {each.fingerprint: each for each in standing.open_report.findings if each.fix}
    lacking = [
        comment
        for comment in posted
        if comment.fingerprint in fixed
        and not (shows_a_fix(comment.body) or standing_of(comment.body))
    ]
    hunks = listed_hunks(page.pull) if lacking else {}
    for comment in lacking:
        finding = fixed[comment.fingerprint]
        in_file = hunks.get(finding.path, ()) if comment.path == finding.path else ()
        body = with_late_fix(comment, finding, in_file, medium)
        page.edit_comment(comment, standing.recorded(body))


def _label(known: Tracked, standing: Standing, shown: str) -> _Label | None:
    commit = code((known.since or standing.report.head or "")[:7])
    if dismissal := standing.dismissals.get(known.finding.fingerprint):
        return _Label("dismissed", f"**Dismissed** by {code(dismissal.actor)}.")
    if known.state == "addressed":
        return _Label("addressed", f"**Addressed** in {commit}.")
    if known.state == "withdrawn":
        return _Label("withdrawn", f"**No longer reported** since {commit}.")
    if shown == "dismissed":
        return _Label("open", "**Restored:** the dismissal was taken back.")
    return _Label("open", f"**Reopened:** it is back in {commit}.") if shown else None
