"""Keeps a GitHub repository's rows under its present name, and apart from its namesakes' rows.

Rows are stored by name, but a name can be given up and taken by another repository. Only GitHub's
id lasts.
"""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, SQLColumnExpression, exists, select, update
from sqlalchemy.orm import Session

from retrieval.errors import Unavailable
from storage.database import Database, take_lock
from storage.feedback_tables import AuditRow, ErrandRow, LearningRow, VerdictRow
from storage.leases import purge_lock
from storage.pull_tables import PullFindingRow, PullRow
from storage.retention.purges import fence_off, is_being_purged
from storage.spending import move_spending
from storage.tables import UNFINISHED, PurgeRow, RepositoryRow, ReviewRow

# With a colon it is no name on GitHub, so only a viewer without limits sees what is under it.
_SET_ASIDE = "former:"


class StaleName(Unavailable):
    """What GitHub said may be older than what is stored. Ask it again."""


def is_set_aside(name: str) -> bool:
    """Another has taken the repository's name, and its own new one, if any, is not known yet."""
    return name.startswith(_SET_ASIDE)


def holds_set_aside(column: SQLColumnExpression[str | None]) -> ColumnElement[bool]:
    return column.startswith(_SET_ASIDE)


def names_of(database: Database, repository_ids: Collection[int]) -> set[str]:
    """Those under which they are stored."""
    with database.reading() as session:
        rows = (session.get(RepositoryRow, each) for each in repository_ids)
        return {row.name for row in rows if row}


def is_any_stored_as(database: Database, name: str) -> bool:
    with database.reading() as session:
        return bool(session.scalar(select(exists().where(RepositoryRow.name == name))))


def may_have_moved(database: Database, name: str) -> bool:
    """Whether a repository with a known id has the name, or may have had it."""
    with database.reading() as session:
        was_fenced_off = session.get(PurgeRow, name) is not None
    return was_fenced_off or is_any_stored_as(database, name)


def note_name(
    database: Database, repository_id: int, name: str, last_move: datetime | None
) -> None:
    """Takes what GitHub says. Work that is under way on a name that is given up starts anew.

    `last_move` is `last_purged_at` from before GitHub was asked: a slow reply must undo no move.
    """
    if names_of(database, [repository_id]) == {name}:
        return
    # The guard of the caller's own work shares a lock that is needed here.
    with database.guarded(None).writing(lock="repositories") as session:
        holder = session.scalar(select(RepositoryRow).filter_by(name=name))
        own = session.get(RepositoryRow, repository_id)
        if holder is not own:
            _require_unmoved(session, {name, own.name if own else name}, last_move)
        if holder is not None and holder is not own:
            _move(session, holder, _name_aside(holder.id, name))
        if own is None:
            session.add(RepositoryRow(id=repository_id, name=name))
        elif own.name != name:
            _move(session, own, name)


def home_of(database: Database, repository_id: int, former_name: str) -> str:
    """The name for work on a repository that no longer has `former_name`."""
    with database.guarded(None).writing(lock="repositories") as session:
        row = session.get(RepositoryRow, repository_id)
        if row is None:
            row = RepositoryRow(id=repository_id, name=_name_aside(repository_id, former_name))
            session.add(row)
        elif row.name == former_name:
            _move(session, row, _name_aside(repository_id, former_name))
        return row.name


def _require_unmoved(session: Session, names: set[str], since: datetime | None) -> None:
    for row in session.scalars(select(PurgeRow).where(PurgeRow.repository.in_(names))):
        if since is None or row.created_at > since:
            raise StaleName(f"The data of {row.repository} was moved while GitHub was asked.")


def _name_aside(repository_id: int, name: str) -> str:
    return f"{_SET_ASIDE}{name}:{repository_id}"


def _move(session: Session, repository: RepositoryRow, new: str) -> None:
    old = repository.name
    for name in (old, new):
        take_lock(session, purge_lock(name))
        # A purge deletes by name, so it would miss what is moved away and take what is moved in.
        if is_being_purged(session, name):
            raise Unavailable(f"The data under the name {name} is still being deleted.")
    fence_off(session, old)
    _take_leases_away(session, old)
    for work in (ReviewRow, ErrandRow):
        # Work that names no id and has yet to run is for whichever repository has the name then.
        has_ended = work.repository_id.is_(None) & work.status.not_in(UNFINISHED)
        is_its_own = (work.repository_id == repository.id) | has_ended
        its_work = update(work).where(work.repository == old, is_its_own)
        session.execute(its_work.values(repository=new))
    for table in (PullRow, PullFindingRow, VerdictRow, LearningRow, AuditRow):
        session.execute(update(table).where(table.repository == old).values(repository=new))
    move_spending(session, old, new)
    repository.name = new
    session.flush()


def _take_leases_away(session: Session, name: str) -> None:
    """Each is taken up when its lease would have ended, by when any post of its has arrived."""
    for work in (ReviewRow, ErrandRow):
        running = update(work).where(work.status == "running", work.repository == name)
        held = running.where(work.lease.is_not(None))
        session.execute(held.values(lease=None, attempts=work.attempts - 1))
