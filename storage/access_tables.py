"""The tables of tokens, sessions and the App. A change here needs a revision in `migrations`."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.columns import SERIAL, AnyJson, AnyText
from storage.tables import Table

Role = Literal["admin", "submit", "read"]


class TokenRow(Table):
    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(AnyText)
    repositories: Mapped[list[str] | None] = mapped_column(AnyJson)
    """None for all."""
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]


class SessionRow(Table):
    """A signed-in browser. Nothing in it is of use without that browser's cookie."""

    __tablename__ = "sessions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime] = mapped_column(index=True)
    token_id: Mapped[int | None] = mapped_column(
        SERIAL, ForeignKey("tokens.id", ondelete="CASCADE"), index=True
    )
    login: Mapped[str | None]
    """On GitHub. A session with neither this nor `token_id` is that of REVMEND_API_TOKEN."""
    proof: Mapped[str | None]
    """Under the cookie's key: a hash of REVMEND_API_TOKEN, or the person's token, encrypted."""
    checked_at: Mapped[datetime]
    """When GitHub last listed the person's repositories."""
    repositories: Mapped[dict[str, bool] | None] = mapped_column(AnyJson)
    """Whether the person may write to each."""


class SignInAttemptRow(Table):
    """A wrong token, given to the sign-in form or to the API."""

    __tablename__ = "sign_in_attempts"
    __table_args__ = (Index("sign_in_attempts_by_origin", "origin", "created_at"),)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    created_at: Mapped[datetime] = mapped_column(index=True)
    origin: Mapped[str]


class GitHubAppRow(Table):
    """The App that the set-up page registered."""

    __tablename__ = "github_apps"

    github_url: Mapped[str] = mapped_column(primary_key=True)
    """The GitHub that issued the credentials, and the only one that they are sent to."""
    created_at: Mapped[datetime]
    sealed: Mapped[str]
