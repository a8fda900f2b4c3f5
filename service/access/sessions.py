"""Begins and ends sessions, and tells whose a cookie is."""

from dataclasses import replace
from datetime import timedelta

import structlog
from fastapi import HTTPException

from retrieval.errors import BadInput, Unavailable
from service.access.cookies import Cookie
from service.access.keys import cipher_of, derived, digest_of, new_secret, same
from service.access.viewer import OPERATOR, Viewer, holder_of, person
from service.api.backend import Backend
from storage import sessions
from storage.access_tables import TokenRow
from storage.sessions import LiveSession, NewSession
from workers.github.errors import Refused
from workers.github.people import Person
from workers.github.transport import open_transport

log = structlog.get_logger()

SESSION_COOKIE = Cookie("revmend_session", timedelta(hours=8))
"""A person's token from GitHub lasts as long."""
RECHECK_AFTER = timedelta(minutes=5)


def begin_with_token(backend: Backend, token: TokenRow | None) -> str:
    """The cookie's value. None stands for REVMEND_API_TOKEN."""
    secret = new_secret()
    if token is None:
        new = NewSession(digest=digest_of(secret), proof=_operator_proof(backend, secret))
    else:
        new = NewSession(digest=digest_of(secret), token_id=token.id)
    sessions.add_session(backend.database, new, SESSION_COOKIE.lifetime)
    return secret


def begin_with_github(backend: Backend, user_token: str) -> str:
    with open_transport(backend.jobs.github) as transport:
        account = Person(transport, user_token)
        login, repositories = account.login(), account.repositories()
    if not repositories:
        raise BadInput(
            f"{login} has access to no repository that revmend is installed on. Ask for access to"
            " one, or for an API token."
        )
    secret = new_secret()
    new = NewSession(
        digest=digest_of(secret),
        login=login,
        proof=cipher_of(secret).encrypt(user_token.encode()).decode(),
        repositories=repositories,
    )
    sessions.add_session(backend.database, new, SESSION_COOKIE.lifetime)
    return secret


def end(backend: Backend, secret: str) -> None:
    sessions.end_session(backend.database, digest_of(secret))


def viewer_in_session(backend: Backend, secret: str) -> Viewer | None:
    live = sessions.live_session(backend.database, digest_of(secret)) if secret else None
    viewer = _viewer(backend, live, secret) if live else None
    return replace(viewer, csrf_token=derived(secret, "forms")) if viewer else None


def _viewer(backend: Backend, live: LiveSession, secret: str) -> Viewer | None:
    row = live.row
    if live.token:
        return holder_of(live.token)
    if row.login is None:
        return OPERATOR if same(row.proof or "", _operator_proof(backend, secret)) else None
    if live.since_check < RECHECK_AFTER:
        return person(row.login, row.repositories or {})
    repositories = _ask_again(backend, cipher_of(secret).decrypt(row.proof or "").decode())
    if not repositories:
        end(backend, secret)
        return None
    sessions.note_repositories(backend.database, row.digest, repositories)
    return person(row.login, repositories)


def _ask_again(backend: Backend, user_token: str) -> dict[str, bool]:
    try:
        with open_transport(backend.jobs.github) as transport:
            return Person(transport, user_token).repositories()
    except Refused:
        return {}
    except (BadInput, Unavailable) as error:
        log.warning("access not confirmed", cause=str(error))
        raise HTTPException(
            503, "GitHub cannot confirm your access just now. Try again shortly."
        ) from None


def _operator_proof(backend: Backend, secret: str) -> str:
    """It stops matching once the token is changed, and lets nobody try guesses at a short one."""
    return derived(secret, f"operator {backend.token}")
