"""The sessions of signed-in browsers."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import delete, select, update

from storage.access_tables import SessionRow, TokenRow
from storage.database import Database, now
from storage.tokens import is_active


@dataclass(frozen=True, kw_only=True)
class NewSession:
    digest: str
    token_id: int | None = None
    login: str | None = None
    proof: str | None = field(default=None, repr=False)
    repositories: dict[str, bool] | None = None


@dataclass(frozen=True)
class LiveSession:
    row: SessionRow
    token: TokenRow | None
    since_check: timedelta


def add_session(database: Database, new: NewSession, lifetime: timedelta) -> None:
    with database.writing(lock="sessions") as session:
        moment = now(session)
        session.execute(delete(SessionRow).where(SessionRow.expires_at <= moment))
        session.add(SessionRow(expires_at=moment + lifetime, checked_at=moment, **vars(new)))


def live_session(database: Database, digest: str) -> LiveSession | None:
    """None also once the token that it began with has expired."""
    with database.reading() as session:
        row, moment = session.get(SessionRow, digest), now(session)
        if row is None or row.expires_at <= moment:
            return None
        if row.token_id is None:
            return LiveSession(row, None, moment - row.checked_at)
        its_token = select(TokenRow).where(TokenRow.id == row.token_id, is_active(session))
        token = session.scalar(its_token)
        return LiveSession(row, token, moment - row.checked_at) if token else None


def note_repositories(database: Database, digest: str, repositories: dict[str, bool]) -> None:
    with database.writing() as session:
        its_row = update(SessionRow).where(SessionRow.digest == digest)
        session.execute(its_row.values(repositories=repositories, checked_at=now(session)))


def end_session(database: Database, digest: str) -> None:
    with database.writing() as session:
        session.execute(delete(SessionRow).where(SessionRow.digest == digest))
