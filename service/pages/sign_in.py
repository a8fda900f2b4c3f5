"""Signing in, with an API token or with GitHub, and signing out."""

import base64
import hashlib
import re
from datetime import timedelta
from urllib.parse import quote, unquote, urlencode

import structlog
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from retrieval.errors import BadInput, Unavailable
from service.access import sessions
from service.access.cookies import Cookie, own_address
from service.access.guards import checked_form, form_fields
from service.access.keys import derived, new_secret, same
from service.access.sessions import SESSION_COOKIE
from service.access.throttle import WrongToken, check_token
from service.access.vault import WrongKey
from service.api.backend import Backend, TheBackend
from service.api.bodies import read_body
from service.pages.rendering import render
from workers.github.people import Authorization, authorization_url, token_for_code
from workers.github.settings import GitHubSettings

log = structlog.get_logger()

CALLBACK_PATH = "/ui/sign-in/github/callback"
_HOME = "/ui/reviews"
_PAGE_ADDRESS = re.compile(r"/ui/(?!sign-)[\w/-]{1,300}(\?[!-~]{0,700})?", re.ASCII)
_LONGEST_FORM = 8192
_FORM_COOKIE = Cookie("revmend_sign_in", timedelta(days=1))
_GITHUB_COOKIE = Cookie("revmend_github", timedelta(minutes=15))

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(request: Request, backend: TheBackend, next: str = "") -> Response:
    try:
        if sessions.viewer_in_session(backend, SESSION_COOKIE.read(request)):
            return RedirectResponse(_own_page(next), 303)
    except HTTPException as outage:
        return _form(request, backend, next, outage)
    return _form(request, backend, next)


@router.post("/ui/sign-in")
async def sign_in(request: Request, backend: TheBackend) -> Response:
    return await run_in_threadpool(
        _with_token, request, backend, await read_body(request, _LONGEST_FORM)
    )


@router.get("/ui/sign-in/github")
def go_to_github(request: Request, backend: TheBackend, next: str = "") -> Response:
    github = _oauth_settings(backend)
    if github is None:
        return RedirectResponse("/", 303)
    nonce = new_secret()
    response = RedirectResponse(authorization_url(github, _authorization(request, nonce)), 303)
    _GITHUB_COOKIE.set(request, response, f"{nonce}.{quote(_own_page(next), safe='')}")
    return response


@router.get(CALLBACK_PATH)
def return_from_github(
    request: Request, backend: TheBackend, code: str = "", state: str = ""
) -> Response:
    nonce, _, wanted = _GITHUB_COOKIE.read(request).partition(".")
    try:
        secret = _with_github(
            backend, _authorization(request, nonce) if nonce else None, code, state
        )
        response = _signed_in(request, backend, secret, unquote(wanted))
    except HTTPException as refusal:
        response = _form(request, backend, unquote(wanted), refusal)
    _GITHUB_COOKIE.clear(request, response)
    return response


@router.post("/ui/sign-out", dependencies=[Depends(checked_form)])
def sign_out(request: Request, backend: TheBackend) -> Response:
    sessions.end(backend, SESSION_COOKIE.read(request))
    response = RedirectResponse("/", 303)
    SESSION_COOKIE.clear(request, response)
    return response


def _with_token(request: Request, backend: Backend, body: bytes) -> Response:
    nonce, fields = _FORM_COOKIE.read(request), {}
    address = request.client.host if request.client else ""
    try:
        fields = form_fields(request, body, nonce and derived(nonce, "sign-in"))
        secret = _begin_with_token(request, backend, fields.get("token", "").strip())
    except HTTPException as refusal:
        log.warning("sign-in refused", address=address, status=refusal.status_code)
        return _form(request, backend, fields.get("next", ""), refusal)
    return _signed_in(request, backend, secret, fields.get("next", ""))


def _begin_with_token(request: Request, backend: Backend, token: str) -> str:
    try:
        return sessions.begin_with_token(backend, check_token(request, backend, token))
    except WrongToken:
        raise HTTPException(
            401, "This token is wrong, expired or revoked. Check it, or ask for a new one."
        ) from None


def _with_github(backend: Backend, attempt: Authorization | None, code: str, state: str) -> str:
    github = _oauth_settings(backend)
    if not (github and attempt and same(state, attempt.state)):
        raise HTTPException(403, "This sign-in is too old, or began elsewhere. Start it again.")
    if not code:
        raise HTTPException(403, "GitHub did not authorize the sign-in. Try again, and allow it.")
    try:
        return sessions.begin_with_github(backend, token_for_code(github, attempt, code))
    except BadInput as error:
        raise HTTPException(403, str(error)) from None
    except Unavailable as error:
        # The cause may name hosts, and this is a stranger yet.
        log.warning("sign-in failed", cause=str(error))
        raise HTTPException(503, "Signing in with GitHub failed. Try again shortly.") from None


def _signed_in(request: Request, backend: Backend, secret: str, wanted: str) -> Response:
    if earlier := SESSION_COOKIE.read(request):
        sessions.end(backend, earlier)
    response = RedirectResponse(_own_page(wanted), 303)
    SESSION_COOKIE.set(request, response, secret)
    return response


def _form(
    request: Request, backend: Backend, wanted: str, refusal: HTTPException | None = None
) -> Response:
    nonce = _FORM_COOKIE.read(request) or new_secret()
    # GitHub returns people to the public address, so their cookie has to be set there.
    github_link = f"{backend.jobs.public_url or ''}/ui/sign-in/github?" + urlencode(
        {"next": _own_page(wanted)}
    )
    response = render(
        request,
        "sign_in.html",
        status=refusal.status_code if refusal else 200,
        problem=refusal.detail if refusal else None,
        csrf_token=derived(nonce, "sign-in"),
        next=_own_page(wanted),
        github_link=github_link if _oauth_settings(backend) else None,
    )
    response.headers.update(refusal.headers or {} if refusal else {})
    _FORM_COOKIE.set(request, response, nonce)
    return response


def _oauth_settings(backend: Backend) -> GitHubSettings | None:
    try:
        github = backend.jobs.github.current()
    except WrongKey:
        # The operator must still be able to sign in with a token, and read why.
        return None
    return github if github.client_id else None


def _authorization(request: Request, nonce: str) -> Authorization:
    verifier = derived(nonce, "verifier")
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    return Authorization(
        redirect_uri=own_address(request) + CALLBACK_PATH,
        state=derived(nonce, "state"),
        verifier=verifier,
        challenge=challenge.decode().rstrip("="),
    )


def _own_page(wanted: str) -> str:
    return wanted if _PAGE_ADDRESS.fullmatch(wanted) else _HOME
