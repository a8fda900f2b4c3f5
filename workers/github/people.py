"""Signs a person in through the App's OAuth, and asks what they can read."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from math import ceil
from urllib.parse import urlencode

import httpx
import msgspec

from analyzers.http import http_client
from retrieval.change.decoding import printable
from retrieval.errors import BadInput, Unavailable
from workers.github.address import web_url
from workers.github.errors import Refused
from workers.github.settings import GitHubSettings
from workers.github.shapes import User
from workers.github.transport import Result, Transport, read_reply

_TIMEOUT_SECONDS = 15
_PAGE_SIZE = 100
_MOST_PAGES = 100
_PAGES_AT_ONCE = 4


@dataclass(frozen=True, kw_only=True)
class Authorization:
    """One attempt to sign in."""

    redirect_uri: str
    state: str
    verifier: str = field(repr=False)
    challenge: str


class _Grant(msgspec.Struct):
    access_token: str | None = None
    error: str = ""
    error_description: str = ""


class _Page(msgspec.Struct):
    total_count: int


class _Installation(msgspec.Struct):
    id: int
    suspended_at: str | None = None


class _Installations(_Page):
    installations: list[_Installation]


class _Rights(msgspec.Struct, frozen=True):
    push: bool = False


class _Repository(msgspec.Struct):
    full_name: str
    permissions: _Rights = _Rights()


class _Repositories(_Page):
    repositories: list[_Repository]


def authorization_url(settings: GitHubSettings, attempt: Authorization) -> str:
    query = {
        "client_id": settings.client_id,
        "redirect_uri": attempt.redirect_uri,
        "state": attempt.state,
        "code_challenge": attempt.challenge,
        "code_challenge_method": "S256",
    }
    return f"{web_url(settings)}/login/oauth/authorize?{urlencode(query)}"


def token_for_code(settings: GitHubSettings, attempt: Authorization, code: str) -> str:
    fields = {
        "client_id": settings.client_id,
        "client_secret": settings.client_secret,
        "code": code,
        "redirect_uri": attempt.redirect_uri,
        "code_verifier": attempt.verifier,
    }
    try:
        with http_client(timeout=_TIMEOUT_SECONDS, headers={"Accept": "application/json"}) as http:
            reply = http.post(f"{web_url(settings)}/login/oauth/access_token", data=fields)
    except httpx.RequestError as error:
        raise Unavailable(f"GitHub did not answer: {error}. Try again later.") from None
    if reply.is_server_error:
        raise Unavailable(f"GitHub answered with {reply.status_code}. Try again later.")
    # A refusal comes with status 200.
    grant = read_reply(reply, _Grant)
    if not grant.access_token:
        said = printable(grant.error_description or grant.error)[:200]
        raise BadInput(f"GitHub refused to sign you in: {said.rstrip('.')}. Try again.")
    return grant.access_token


class Person:
    """Raises `Refused` with status 401 once they have withdrawn the App's authorization."""

    def __init__(self, transport: Transport, token: str) -> None:
        self._transport = transport
        self._token = token

    def login(self) -> str:
        return self._read("/user", User).login

    def repositories(self) -> dict[str, bool]:
        """Those with the App that they were given access to, and whether they may write there."""
        pages = self._pages("/user/installations", _Installations)
        active = [each for page in pages for each in page.installations if not each.suspended_at]
        return {
            repository.full_name.lower(): repository.permissions.push
            for installation in active
            for repository in self._repositories_in(installation)
        }

    def _repositories_in(self, installation: _Installation) -> list[_Repository]:
        try:
            pages = self._pages(
                f"/user/installations/{installation.id}/repositories", _Repositories
            )
        except Refused as refusal:
            if refusal.status == 401:
                raise
            # An organization's single sign-on or IP list shuts them out of that one only.
            return []
        return [repository for page in pages for repository in page.repositories]

    def _pages(self, path: str, shape: type[Result]) -> list[Result]:
        def page(number: int) -> httpx.Response:
            return self._get(f"{path}?per_page={_PAGE_SIZE}&page={number}")

        first = page(1)
        last = min(ceil(read_reply(first, _Page).total_count / _PAGE_SIZE), _MOST_PAGES)
        with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
            replies = [first, *pool.map(page, range(2, last + 1))]
        return [read_reply(reply, shape) for reply in replies]

    def _read(self, path: str, shape: type[Result]) -> Result:
        return read_reply(self._get(path), shape)

    def _get(self, path: str) -> httpx.Response:
        return self._transport.send("GET", self._transport.api_url + path, self._token)
