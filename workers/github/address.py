"""Where GitHub, its API and a pull request are."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from retrieval.errors import BadInput
from workers.github.settings import GitHubSettings

COMMIT_PATTERN = r"\A(?:[0-9a-f]{40}|[0-9a-f]{64})\Z"

_NAME = re.compile(r"(?!\.\.?\Z)[A-Za-z0-9_.-]{1,100}")
_PULL_PATH = re.compile(
    r"/(?P<owner>[^/]+)/(?P<name>[^/]+)/pull/(?P<number>[0-9]{1,10})(?:\.diff|\.patch|/.*)?",
    re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class PullAddress:
    """Checked when it is made, so its parts are safe to put into a URL."""

    owner: str
    name: str
    number: int

    def __post_init__(self) -> None:
        check_repository_name(self.repository)
        if not 1 <= self.number <= _LARGEST_NUMBER:
            raise BadInput(f"{self.number} is not a pull request's number. Check the address.")

    @property
    def repository(self) -> str:
        return f"{self.owner}/{self.name}"

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


@dataclass(frozen=True)
class _Place:
    scheme: str
    host: str
    """With its port, unless that is the scheme's own."""
    path: str


def check_repository_name(repository: str) -> None:
    owner, _, name = repository.partition("/")
    if not (_NAME.fullmatch(owner) and _NAME.fullmatch(name)):
        raise BadInput(
            f"{repository[:210]!r} is not a GitHub repository's name. "
            "Give OWNER/NAME, in letters, digits, '.', '_' and '-'."
        )


def web_url(settings: GitHubSettings) -> str:
    """Where people browse and git fetches, even if the setting gives the API's address."""
    site = _site(settings)
    return f"{site.scheme}://{site.host}{site.path}"


def api_url(settings: GitHubSettings) -> str:
    site = _site(settings)
    if _is_cloud(site.host):
        return f"{site.scheme}://api.{site.host}"
    return f"{web_url(settings)}/api/v3"


def parse_pull_url(url: str, settings: GitHubSettings) -> PullAddress:
    """Reads the address of any tab of a pull request, as a browser shows it."""
    site = _site(settings)
    remedy = f"Give one such as {web_url(settings)}/OWNER/NAME/pull/123."
    # The text is never repeated whole, since it may hold a password.
    place = _read_place(url)
    if place is None:
        raise BadInput(f"That is not a pull request's address. {remedy}")
    if place.host != site.host:
        raise BadInput(
            f"The pull request is on {place.host!r}, but revmend is set up for {site.host}. "
            "To use another GitHub, set REVMEND_GITHUB_URL."
        )
    match = _PULL_PATH.fullmatch(place.path.removeprefix(site.path))
    if match is None:
        raise BadInput(f"{place.path[:200] or '/'!r} is not a pull request's path. {remedy}")
    return PullAddress(match["owner"], match["name"], int(match["number"]))


def _site(settings: GitHubSettings) -> _Place:
    place = _read_place(settings.url)
    if place is None or "@" in settings.url or re.search(r"[^!-~]", settings.url.strip()):
        raise BadInput(
            "REVMEND_GITHUB_URL is not a plain web address. "
            "Set it to where people browse, such as https://github.example.com."
        )
    if _is_cloud(place.host):
        return _Place("https", place.host.removeprefix("api."), "")
    return _Place(place.scheme, place.host, place.path.removesuffix("/api/v3"))


def _is_cloud(host: str) -> bool:
    return host in ("github.com", "api.github.com") or host.endswith(".ghe.com")


def _read_place(url: str) -> _Place | None:
    text = url.strip()
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host or parts.scheme not in _DEFAULT_PORTS:
        return None
    if host == "www.github.com":
        host = "github.com"
    if ":" in host:
        host = f"[{host}]"
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    return _Place(parts.scheme, host, parts.path.rstrip("/"))
