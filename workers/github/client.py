"""The way in to GitHub: from settings and an address to a pull request."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal, Self
from urllib.parse import quote

import msgspec

from retrieval.change.decoding import printable
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.remote import Remote
from workers.github.address import PullAddress, api_url, web_url
from workers.github.allowance import LONGEST_SLEEP_IN_A_SLOT, UNSHARED, RateLimits
from workers.github.credentials import App, AppItself, Credentials, Installation, PlainToken
from workers.github.errors import HeadMoved, Outdated, Refused
from workers.github.session import Session
from workers.github.settings import GitHubSettings
from workers.github.shapes import CommitId, KnownRepository, Repository, User
from workers.github.transport import LONGEST_SLEEP_SECONDS, Transport


class _Base(msgspec.Struct):
    ref: str
    sha: CommitId
    repo: KnownRepository


class _Head(msgspec.Struct):
    sha: CommitId
    ref: str = ""
    repo: Repository | None = None
    """Null once a fork is deleted."""


class _Label(msgspec.Struct):
    name: str


class _Permission(msgspec.Struct):
    permission: str


class _PullReply(msgspec.Struct):
    title: str
    state: Literal["open", "closed"]
    base: _Base
    head: _Head
    body: str | None = None
    draft: bool = False
    merged: bool = False
    user: User | None = None
    labels: list[_Label] = []
    updated_at: str = ""
    merge_commit_sha: CommitId | None = None


@dataclass(frozen=True, kw_only=True)
class PullRequest:
    """A pull request as it was when it was read. It is usable until its `GitHub` is closed."""

    address: PullAddress
    """With the repository's present name, in GitHub's spelling."""
    repository_id: int
    title: str
    body: str
    state: Literal["open", "closed"]
    draft: bool
    merged: bool
    author: str
    """Empty once the account is deleted."""
    labels: tuple[str, ...]
    updated_at: str
    base_ref: str
    base_sha: str
    """Where the base branch once stood. Not the merge base."""
    head_sha: str
    head_ref: str
    head_repository: str | None
    """`owner/name`, or None for a fork that was deleted."""
    merge_sha: str | None
    """The commit that merged it or, before that, GitHub's latest trial merge."""
    repository_url: str
    """Built from the settings, never taken from a reply."""
    session: Session = field(repr=False, compare=False)

    @property
    def url(self) -> str:
        return f"{self.repository_url}/pull/{self.address.number}"

    @property
    def clone_url(self) -> str:
        return f"{self.repository_url}.git"

    @property
    def api_path(self) -> str:
        return _api_path(self.address)

    def may_write(self, login: str) -> bool:
        """Asks GitHub. A comment's `author_association` does not tell."""
        person = f"/repos/{self.address.repository}/collaborators/{quote(login, safe='')}"
        try:
            permission = self.session.read(f"{person}/permission", _Permission).permission
        except Refused as refusal:
            if refusal.status == 404:
                return False
            raise
        return permission in ("admin", "write")

    def confirm_head(self) -> None:
        """Asks GitHub, and raises `Outdated` if the pull request has moved on or was closed."""
        reply = self.session.read(self.api_path, _PullReply)
        if reply.base.repo.id != self.repository_id:
            raise Unavailable(f"Another repository has taken the name {self.address.repository}.")
        if reply.head.sha != self.head_sha:
            raise HeadMoved(self.head_sha, reply.head.sha)
        if reply.base.ref != self.base_ref:
            raise Outdated("The pull request has another base branch now. Review it again.")
        if (self.state, reply.state) == ("open", "closed"):
            raise Outdated("The pull request was closed. Reopen it to have it reviewed.")


class GitHub:
    """Acts as the App if one is set, else with the token, else as nobody. Safe for threads."""

    def __init__(
        self,
        settings: GitHubSettings,
        *,
        sleep: Callable[[float], None] = time.sleep,
        limits: RateLimits = UNSHARED,
    ) -> None:
        """`sleep` waits out the pauses between attempts."""
        if bool(settings.app_id) != bool(settings.private_key):
            missing = "PRIVATE_KEY" if settings.app_id else "APP_ID"
            raise BadInput(f"The GitHub App is half set up. Set REVMEND_GITHUB_{missing} too.")
        self._web_url = web_url(settings)
        longest_sleep = LONGEST_SLEEP_SECONDS if limits is UNSHARED else LONGEST_SLEEP_IN_A_SLOT
        self._transport = Transport(api_url(settings), sleep, longest_sleep)
        self._limits = limits
        self._settings = settings
        self._plain = PlainToken(self._transport, None if settings.app_id else settings.token)
        # An App keeps its installations' tokens, so it is replaced only along with its key.
        self._app_with = lru_cache(maxsize=1)(partial(App, self._transport))
        if settings.app_id:
            # A bad key is refused now, and not at the first review.
            self._app()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    @property
    def is_app(self) -> bool:
        return self._app() is not None

    def pull_request(
        self,
        address: PullAddress,
        installation_id: int | None = None,
        repository_id: int | None = None,
    ) -> PullRequest:
        session = self.session(address.repository, installation_id, repository_id)
        reply = session.read(_api_path(address), _PullReply)
        owner, _, name = reply.base.repo.full_name.partition("/")
        present = PullAddress(owner, name, address.number)
        return PullRequest(
            address=present,
            repository_id=reply.base.repo.id,
            title=printable(reply.title),
            body=printable(reply.body or ""),
            state=reply.state,
            draft=reply.draft,
            merged=reply.merged,
            author=reply.user.login if reply.user else "",
            labels=tuple(label.name for label in reply.labels),
            updated_at=reply.updated_at,
            base_ref=reply.base.ref,
            base_sha=reply.base.sha,
            head_sha=reply.head.sha,
            head_ref=reply.head.ref,
            head_repository=reply.head.repo.full_name if reply.head.repo else None,
            merge_sha=reply.merge_commit_sha,
            repository_url=f"{self._web_url}/{present.repository}",
            session=self.session(present.repository, installation_id, reply.base.repo.id),
        )

    def repository(self, name: str) -> KnownRepository | None:
        """None if none that revmend may read has this name, or has left a redirect there."""
        try:
            return self.session(name, None).read(f"/repos/{name}", KnownRepository)
        except Refused as refusal:
            if refusal.status == 404:
                return None
            raise

    def session(
        self, repository: str, installation_id: int | None, repository_id: int | None = None
    ) -> Session:
        credentials = self._credentials(repository, installation_id, repository_id)
        # An account has one installation, whose number is not always known.
        owner = repository.partition("/")[0].lower()
        account = f"installation {owner}" if isinstance(credentials, Installation) else "token"
        return Session(self._transport, credentials, self._limits, account)

    def app_session(self) -> Session | None:
        app = self._app()
        return Session(self._transport, AppItself(app), self._limits, "app") if app else None

    def remote(self, repository: str, installation_id: int | None) -> Remote:
        token = self._credentials(repository, installation_id).token()
        return Remote(f"{self._web_url}/{repository}.git", token)

    def _credentials(
        self, repository: str, installation_id: int | None, repository_id: int | None = None
    ) -> Credentials:
        app = self._app()
        return Installation(app, repository, installation_id, repository_id) if app else self._plain

    def _app(self) -> App | None:
        settings = self._settings.current()
        if not (settings.app_id and settings.private_key):
            return None
        return self._app_with(settings.app_id, settings.private_key)


def _api_path(address: PullAddress) -> str:
    return f"/repos/{address.repository}/pulls/{address.number}"
