"""Who revmend is to GitHub: an App's installation, the holder of a token, or nobody."""

import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

import httpx
import msgspec

from retrieval.errors import BadInput
from retrieval.lazy import cached_property
from workers.github.errors import Refused
from workers.github.shapes import Numbered, User
from workers.github.transport import Transport, read_reply

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

_PEM = re.compile(r"-----BEGIN ((?:RSA )?PRIVATE KEY)-----(.*?)-----END \1-----", re.DOTALL)
_RENAMED = re.compile(r"/repositories/(\d+)/installation\Z")
# GitHub takes a JWT that ends at most ten minutes ahead, by its own clock.
_CLOCK_DRIFT_SECONDS = 60
_JWT_SECONDS = 8 * 60
# A token must outlast the fetch of a large repository that starts with it.
_RENEWAL_SECONDS = 10 * 60
WORKFLOW_LOGIN = "github-actions[bot]"
_VIEWER = "query { viewer { login } }"


class Credentials(Protocol):
    """Access to one repository."""

    def token(self) -> str | None: ...

    def discard(self, token: str | None, status: int) -> bool:
        """Forgets a token that may have caused the refusal. True if another is worth a try."""

    def login(self) -> str:
        """The name under which GitHub shows what is written with the token."""

    def remedy(self, status: int) -> str:
        """What to do about a 401, 403 or 404."""


class _Viewer(msgspec.Struct):
    viewer: User


class _ViewerReply(msgspec.Struct):
    data: _Viewer | None = None


class _AppReply(msgspec.Struct):
    slug: str


@dataclass(frozen=True)
class _Grant:
    token: str = field(repr=False)
    expires_at: datetime


class PlainToken:
    """A person's or a workflow's token. Without one, public repositories can still be read."""

    def __init__(self, transport: Transport, token: str | None) -> None:
        self._transport = transport
        self._token = (token or "").strip() or None
        if self._token and re.search(r"[^!-~]", self._token):
            raise BadInput("GITHUB_TOKEN holds characters that no token has. Copy it again.")

    def token(self) -> str | None:
        return self._token

    def discard(self, token: str | None, status: int) -> bool:
        return False

    def login(self) -> str:
        if self._token is None:
            raise BadInput("Posting needs a GitHub App or a token. See docs/github-app.md.")
        try:
            reply = self._transport.send("GET", f"{self._transport.api_url}/user", self._token)
        except Refused as refusal:
            if refusal.status == 403:
                return self._bot_login()
            raise
        return read_reply(reply, User).login

    def _bot_login(self) -> str:
        """A workflow's or an App's token belongs to no user. Only GraphQL tells whose it is."""
        url = self._transport.api_url.removesuffix("/v3") + "/graphql"
        try:
            reply = self._transport.send("POST", url, self._token, {"query": _VIEWER})
        except Refused:
            return WORKFLOW_LOGIN
        data = read_reply(reply, _ViewerReply).data
        return f"{data.viewer.login.removesuffix('[bot]')}[bot]" if data else WORKFLOW_LOGIN

    def remedy(self, status: int) -> str:
        if self._token is None:
            return "Check the address. For a private repository, set GITHUB_TOKEN."
        if status == 401:
            return "GITHUB_TOKEN is wrong or has expired: set a new one."
        return "Check the address, and that GITHUB_TOKEN has access to the repository."


class App:
    """A GitHub App, which trades its key for tokens to single repositories."""

    def __init__(self, transport: Transport, app_id: str, private_key: str) -> None:
        self._transport = transport
        self._id = app_id.strip()
        self._key = _load_key(private_key)
        self._grants: dict[str | int, _Grant] = {}
        # One for each repository, so that a slow request for one holds up no other.
        self._locks: defaultdict[str | int, threading.Lock] = defaultdict(threading.Lock)
        self._locks_guard = threading.Lock()

    @cached_property
    def login(self) -> str:
        return f"{read_reply(self.send('GET', '/app'), _AppReply).slug}[bot]"

    def token(self, access: "Installation") -> str:
        with self._lock(access.key):
            grant = self._grants.get(access.key)
            if grant is None or grant.expires_at.timestamp() - time.time() < _RENEWAL_SECONDS:
                grant = self._grants[access.key] = self._obtain(access)
            return grant.token

    def discard(self, access: "Installation", token: str | None) -> None:
        with self._lock(access.key):
            if access.key in self._grants and self._grants[access.key].token == token:
                del self._grants[access.key]

    def _lock(self, key: str | int) -> threading.Lock:
        with self._locks_guard:
            return self._locks[key]

    def _obtain(self, access: "Installation") -> _Grant:
        scope: object = {"repositories": [access.repository.partition("/")[2]]}
        if access.repository_id is not None:
            scope = {"repository_ids": [access.repository_id]}
        if access.installation_id is not None:
            try:
                return self._mint(access.installation_id, scope)
            except Refused as refusal:
                # Since the delivery, the App may have been reinstalled or the repository renamed.
                if refusal.status not in (404, 422):
                    raise
        reply = self.send("GET", f"/repos/{access.repository}/installation")
        # An old name narrows no token, but the redirect from it gives the repository's number.
        if access.repository_id is None and (renamed := _RENAMED.search(reply.url.path)):
            scope = {"repository_ids": [int(renamed[1])]}
        return self._mint(read_reply(reply, Numbered).id, scope)

    def _mint(self, installation_id: int, scope: object) -> _Grant:
        path = f"/app/installations/{installation_id}/access_tokens"
        return read_reply(self.send("POST", path, scope), _Grant)

    def send(self, method: str, path: str, body: object = None) -> httpx.Response:
        try:
            return self._transport.send(method, self._transport.api_url + path, self.jwt(), body)
        except Refused as refusal:
            remedy = (
                "Check that REVMEND_GITHUB_PRIVATE_KEY belongs to the App in "
                "REVMEND_GITHUB_APP_ID, and that this machine's clock is right."
                if refusal.status == 401
                else "Check the address and REVMEND_GITHUB_APP_ID, and that the App is "
                "installed on the repository and not suspended."
            )
            raise Refused(f"{refusal} {remedy}", refusal.status) from None

    def jwt(self) -> str:
        import jwt

        now = int(time.time())
        claims = {"iat": now - _CLOCK_DRIFT_SECONDS, "exp": now + _JWT_SECONDS, "iss": self._id}
        return jwt.encode(claims, self._key, algorithm="RS256")


@dataclass(frozen=True)
class Installation:
    """An App's access to one repository. Without its number, the installation is looked up."""

    app: App
    repository: str
    installation_id: int | None
    repository_id: int | None
    """With it, nothing can be written to another repository that takes the name."""

    @property
    def key(self) -> str | int:
        return self.repository_id or self.repository.lower()

    def token(self) -> str:
        return self.app.token(self)

    def discard(self, token: str | None, status: int) -> bool:
        """A token keeps the permissions that it was made with, and the name's holder of then."""
        if status == 404 and self.repository_id is not None:
            return False
        self.app.discard(self, token)
        return status != 403

    def login(self) -> str:
        return self.app.login

    def remedy(self, status: int) -> str:
        if status == 403:
            return (
                "Give the App 'Pull requests: read and write' and 'Contents: read', and have the "
                "installation accept them. An archived or locked page takes no comments."
            )
        return "Check the address, and that the App is still installed on the repository."


@dataclass(frozen=True)
class AppItself:
    """For the routes that concern the App, and no repository."""

    app: App

    def token(self) -> str:
        return self.app.jwt()

    def discard(self, token: str | None, status: int) -> bool:
        return False

    def login(self) -> str:
        return self.app.login

    def remedy(self, status: int) -> str:
        return "Check REVMEND_GITHUB_APP_ID and its private key, and that the App has a webhook."


# Checking a key takes about a tenth of a second.
@lru_cache(maxsize=4)
def _load_key(pem: str) -> "RSAPrivateKey":
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        key = load_pem_private_key(_tidy(pem).encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise BadInput(
            "REVMEND_GITHUB_PRIVATE_KEY is not an unencrypted RSA private key. Give the whole "
            "text of the .pem file from the App's settings page, or that file's path in "
            "REVMEND_GITHUB_PRIVATE_KEY_FILE."
        )
    return key


def _tidy(pem: str) -> str:
    r"""Undoes what pasting does to a key: quotes, indents, CRLF, and `\n` or spaces for lines."""
    match = _PEM.search(pem)
    if match is None:
        return ""
    label, content = match[1], re.sub(r"\\+[nr]|\s", "", match[2])
    lines = [content[start : start + 64] for start in range(0, len(content), 64)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""])
