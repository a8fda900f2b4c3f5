"""The operator's page: registers the GitHub App from a manifest, and shows what is missing."""

import json
import re
import secrets
from datetime import timedelta
from urllib.parse import urlsplit

import structlog
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from retrieval.errors import BadInput, Unavailable
from service.access.cookies import Cookie, own_address
from service.access.guards import TheForm, TheViewer, operator
from service.access.headers import content_policy
from service.access.keys import derived, new_secret, same
from service.access.viewer import Viewer
from service.api.backend import Backend, TheBackend
from service.diagnosis.checkup import diagnose
from service.diagnosis.github import APP
from service.diagnosis.host import is_loopback
from service.diagnosis.result import Diagnosis
from service.pages.rendering import render
from service.pages.sign_in import CALLBACK_PATH
from storage.app_credentials import sealed_app
from storage.audit import AuditEntry
from storage.database import DatabaseUnavailable
from workers.github.address import web_url
from workers.github.manifest import (
    AppAddresses,
    manifest,
    permissions_for,
    redeem,
    registration_url,
)

log = structlog.get_logger()

_PAGE = "/ui/setup"
_RETURN_PATH = "/ui/setup/app/created"
_ORIGIN = re.compile(r"https?://(\[[0-9a-f:]+\]|[a-z0-9_.-]{1,253})(:[0-9]{1,5})?")
_STATE_COOKIE = Cookie("revmend_setup", timedelta(hours=2))

router = APIRouter(include_in_schema=False, dependencies=[Depends(operator)])


@router.get(_PAGE)
def setup(request: Request, backend: TheBackend, viewer: TheViewer) -> Response:
    return _page(request, backend, viewer, {"address": own_address(request)})


@router.post("/ui/setup/app")
def confirm_app(
    request: Request, backend: TheBackend, viewer: TheViewer, form: TheForm
) -> Response:
    """Shows what will be asked of GitHub. Only a browser's own form can carry it there."""
    _refuse_if_set_by_hand(backend)
    organization = form.get("organization", "").strip().removeprefix("@")
    try:
        target = registration_url(backend.jobs.github, organization)
        addresses = _addresses(request, backend, form.get("address", ""))
        backend.vault.prepare()
    except BadInput as error:
        return _page(request, backend, viewer, form, str(error))
    permissions = permissions_for(writes_contents="writes_contents" in form)
    # A name has to be unique on its GitHub, which lets the person change it.
    asked = manifest(f"revmend-{organization or secrets.token_hex(3)}", addresses, permissions)
    nonce = new_secret()
    response = render(
        request,
        "setup_confirm.html",
        viewer=viewer,
        action=f"{target}?state={derived(nonce, 'manifest')}",
        manifest=json.dumps(asked),
        organization=organization,
        webhook=addresses.webhook,
        permissions=permissions,
        events=asked["default_events"],
    )
    github = urlsplit(target)
    policy = content_policy(f"{github.scheme}://{github.netloc}")
    response.headers["Content-Security-Policy"] = policy
    _STATE_COOKIE.set(request, response, nonce)
    return response


@router.get(_RETURN_PATH)
def keep_app(
    request: Request, backend: TheBackend, viewer: TheViewer, code: str = "", state: str = ""
) -> Response:
    _refuse_if_set_by_hand(backend)
    nonce = _STATE_COOKIE.read(request)
    if not (nonce and same(state, derived(nonce, "manifest"))):
        raise HTTPException(
            403, "This registration is too old, or did not begin in this browser. Start it again."
        )
    backend.vault.prepare()
    _redeem_and_store(backend, viewer, code)
    response = RedirectResponse(_PAGE, 303)
    _STATE_COOKIE.clear(request, response)
    return response


def _redeem_and_store(backend: Backend, viewer: Viewer, code: str) -> None:
    try:
        name, app = redeem(backend.jobs.github, code)
    except Unavailable as error:
        raise HTTPException(503, f"{error} Loading this page again will do that.") from None
    subject = f"App {name} ({app.app_id}) on {backend.vault.github_url}"
    try:
        backend.vault.store(
            app, AuditEntry(action="app_registered", actor=viewer.actor, subject=subject)
        )
    except DatabaseUnavailable as error:
        raise HTTPException(
            503,
            f"{error} GitHub gives an App's keys only once, so then delete {name} there and"
            " register it again.",
        ) from None
    log.info("App registered", app=app.app_id)


def _page(
    request: Request,
    backend: Backend,
    viewer: Viewer,
    form: dict[str, str],
    problem: str | None = None,
) -> Response:
    jobs = backend.jobs
    checks = diagnose(backend.database, jobs, backend.token)
    return render(
        request,
        "setup.html",
        status=422 if problem else 200,
        viewer=viewer,
        problem=problem,
        form=form,
        checks=checks,
        missing=[check.subject for check in checks if _stops_reviews(check)],
        github_url=web_url(jobs.github),
        public_url=jobs.public_url,
        is_set_by_hand=bool(jobs.github.app_id),
        is_registered=sealed_app(backend.database, backend.vault.github_url) is not None,
    )


def _stops_reviews(check: Diagnosis) -> bool:
    return check.state == "failed" or (check.subject, check.state) == (APP, "not_configured")


def _refuse_if_set_by_hand(backend: Backend) -> None:
    if backend.jobs.github.app_id:
        raise HTTPException(
            409, "REVMEND_GITHUB_APP_ID is set, and wins over an App registered here. Unset it."
        )


def _addresses(request: Request, backend: Backend, typed: str) -> AppAddresses:
    public = backend.jobs.public_url or typed.strip().rstrip("/").lower()
    if not (backend.jobs.public_url or _is_origin(public)):
        raise BadInput(
            "That is not a service's address. Give one such as https://revmend.example.com,"
            " with no path."
        )
    if is_loopback(public) and not is_loopback(web_url(backend.jobs.github)):
        raise BadInput(
            f"GitHub cannot deliver to {public}. Give an address that it can reach, such as that"
            " of a reverse proxy or a tunnel."
        )
    # The operator may be browsing by a private address, and has a session only there.
    origin = request.headers.get("origin", "")
    here = origin if _is_origin(origin) else own_address(request)
    return AppAddresses(
        home=public,
        webhook=f"{public}/webhooks/github",
        after_creation=here + _RETURN_PATH,
        after_installation=here + _PAGE,
        after_sign_in=(public + CALLBACK_PATH, own_address(request) + CALLBACK_PATH),
    )


def _is_origin(text: str) -> bool:
    try:
        return bool(_ORIGIN.fullmatch(text)) and urlsplit(text).port != 0
    except ValueError:
        # The port is too high, or the brackets hold no IPv6 address.
        return False
