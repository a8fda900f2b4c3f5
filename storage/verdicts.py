"""Logs what became of findings and what people thought of them, and says which are dismissed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func, select, true
from sqlalchemy.orm import Session

from storage.database import Database, now
from storage.feedback_tables import VerdictKind, VerdictRow, VerdictSource
from storage.findings import LoggedFinding
from storage.scope import Scope
from storage.tables import ReviewRow

OUTCOMES: tuple[VerdictKind, ...] = ("addressed", "fix_applied", "dismissed", "ignored")
OPINIONS: tuple[VerdictKind, ...] = ("useful", "wrong")
_THREAD_STATES: tuple[VerdictKind, ...] = ("resolved", "unresolved")
_FAMILIES: tuple[tuple[VerdictKind, ...], ...] = ((*OUTCOMES, "restored"), OPINIONS, _THREAD_STATES)
"""A verdict replaces the earlier ones of its family."""


@dataclass(frozen=True, kw_only=True)
class Verdict:
    kind: VerdictKind
    source: VerdictSource
    actor: str | None = None
    reason: str | None = None
    waives: bool = False


@dataclass(frozen=True, kw_only=True)
class Dismissal:
    actor: str
    reason: str
    waives: bool
    """It came from a maintainer other than the author. No other dismissal lifts a gate."""


class Tally(NamedTuple):
    rule: str
    category: str
    model: str | None
    kind: VerdictKind
    findings: int


def record_verdict(database: Database, about: LoggedFinding, verdict: Verdict) -> bool:
    """False if it changes nothing, so that it is safe to repeat."""
    with database.writing(lock=verdict_lock(about)) as session:
        return add_verdict(session, about, verdict)


def verdict_lock(about: LoggedFinding) -> str:
    return f"verdict {about.repository} {about.pull_number} {about.finding.fingerprint}"


def add_verdict(session: Session, about: LoggedFinding, verdict: Verdict) -> bool:
    """The same in a transaction that holds `verdict_lock`."""
    family = next(kinds for kinds in _FAMILIES if verdict.kind in kinds)
    related = select(VerdictRow).where(_same_finding(about), VerdictRow.kind.in_(family))
    earlier = session.scalars(related.order_by(VerdictRow.id)).all()
    if not _is_news(verdict, earlier):
        return False
    for row in earlier:
        row.counted = False
    session.add(
        VerdictRow(
            created_at=now(session),
            review_id=about.review_id,
            repository=about.repository,
            pull_number=about.pull_number,
            fingerprint=about.finding.fingerprint,
            rule=about.finding.rule,
            category=about.finding.category,
            model=about.model,
            counted=verdict.kind in (*OUTCOMES, *OPINIONS),
            **vars(verdict),
        )
    )
    return True


def dismissals_of(database: Database, repository: str, pull_number: int) -> dict[str, Dismissal]:
    """By fingerprint."""
    dismissed = select(VerdictRow).where(
        VerdictRow.repository == repository.lower(),
        VerdictRow.pull_number == pull_number,
        VerdictRow.kind == "dismissed",
        VerdictRow.counted,
    )
    with database.reading() as session:
        return {
            row.fingerprint: Dismissal(
                actor=row.actor or "", reason=row.reason or "", waives=row.waives
            )
            for row in session.scalars(dismissed.order_by(VerdictRow.fingerprint, VerdictRow.id))
        }


def dismissals_in_force(session: Session, about: LoggedFinding) -> list[VerdictRow]:
    """Those since it was last restored: a waiver may follow the author's own dismissal."""
    pleas = select(VerdictRow).where(
        _same_finding(about), VerdictRow.kind.in_(("dismissed", "restored"))
    )
    newest_first = session.scalars(pleas.order_by(VerdictRow.id.desc())).all()
    return list(takewhile(lambda row: row.kind == "dismissed", newest_first))


def verdicts_in_force(session: Session, review: ReviewRow) -> Sequence[VerdictRow]:
    """In a pull request, a verdict holds for all of its reviews."""
    about = VerdictRow.review_id == review.id
    if review.pull_number is not None:
        about = and_(
            VerdictRow.repository == review.repository, VerdictRow.pull_number == review.pull_number
        )
    return session.scalars(
        select(VerdictRow).where(about, VerdictRow.counted).order_by(VerdictRow.id)
    ).all()


def tallies(
    database: Database, scope: Scope, repository: str | None, since: datetime | None
) -> list[Tally]:
    """The verdicts that hold now. They are all about live reviews, as every `LoggedFinding` is."""
    groups = (VerdictRow.rule, VerdictRow.category, VerdictRow.model, VerdictRow.kind)
    query = select(*groups, func.count()).where(VerdictRow.counted == true()).group_by(*groups)
    query = query.where(scope.admits(VerdictRow.repository))
    if repository is not None:
        query = query.where(VerdictRow.repository == repository)
    if since is not None:
        query = query.where(VerdictRow.created_at >= since)
    with database.reading() as session:
        return [Tally(*row) for row in session.execute(query)]


def _is_news(verdict: Verdict, earlier: Sequence[VerdictRow]) -> bool:
    if verdict.source == "reaction":
        # Reactions are polled, so each is seen many times, with those of other people between.
        speaker = (verdict.actor, verdict.source)
        earlier = [row for row in earlier if (row.actor, row.source) == speaker]
    if not earlier:
        return True
    last = earlier[-1]
    if last.kind == "dismissed":
        return verdict.kind == "restored" or (verdict.waives and not last.waives)
    if (last.kind, verdict.kind) == ("fix_applied", "addressed"):
        return False
    return (last.kind, last.reason) != (verdict.kind, verdict.reason)


def _same_finding(about: LoggedFinding) -> ColumnElement[bool]:
    same_fingerprint = VerdictRow.fingerprint == about.finding.fingerprint
    if about.pull_number is None:
        return and_(VerdictRow.review_id == about.review_id, same_fingerprint)
    return and_(
        VerdictRow.repository == about.repository,
        VerdictRow.pull_number == about.pull_number,
        same_fingerprint,
    )
