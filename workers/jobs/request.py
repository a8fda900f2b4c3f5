"""What a job was asked to review. Stored with the review, so it must stay readable for ever."""

from typing import Any

import msgspec

from analyzers.request import Choices, ReviewOptions
from analyzers.security.secrets.masking import mask_text
from storage.reviews import NewReview
from workers.github.address import PullAddress, web_url
from workers.github.settings import GitHubSettings


class DiffSource(msgspec.Struct, frozen=True, tag="diff"):
    diff: str | None = None
    """None once the review has ended."""
    files: dict[str, str] = {}


class LocalSource(msgspec.Struct, frozen=True, tag="local"):
    path: str
    base: str
    """A commit, like `head`: branches were resolved when the review was submitted."""
    head: str


class RemoteSource(msgspec.Struct, frozen=True, tag="remote"):
    url: str
    base: str
    head: str


class PullSource(msgspec.Struct, frozen=True, tag="pull_request"):
    address: PullAddress
    post: bool
    automatic: bool = False
    """An event started it, and nobody asked: a pause or the config may have it skipped."""
    full: bool = False
    """No earlier work of the model is reused, and it may remark on code that it has seen."""
    pushed_over: str | None = None
    """The head before the push, by which an API that lags is told from a late delivery."""
    updated_at: str = ""
    """The pull request's, as the delivery gave it."""


Source = DiffSource | LocalSource | RemoteSource | PullSource


class JobRequest(msgspec.Struct, frozen=True):
    source: Source
    options: Choices = Choices()
    title: str = ""
    description: str = ""


def read_request(stored: dict[str, Any]) -> JobRequest:
    return msgspec.convert(stored, JobRequest)


def new_review(request: JobRequest, github: GitHubSettings) -> NewReview:
    source = request.source
    title, description = mask_text(request.title), mask_text(request.description)
    masked = msgspec.structs.replace(request, title=title, description=description)
    return NewReview(
        request=msgspec.to_builtins(masked),
        profile=request.options.profile or ReviewOptions.profile,
        strategy=request.options.strategy or ReviewOptions.strategy,
        title=title,
        repository=_repository_of(source, github),
        pull_number=source.address.number if isinstance(source, PullSource) else None,
        base=source.base if isinstance(source, LocalSource) else None,
        head=source.head if isinstance(source, LocalSource) else None,
    )


def repository_name(given: str, github: GitHubSettings) -> str:
    """One spelling for a folder, a URL or `owner/name`. GitHub's names ignore case."""
    if given.startswith("/"):
        return given.rstrip("/") or "/"
    if "://" not in given:
        return given.rstrip("/").lower().removesuffix(".git")
    url = given.rstrip("/").removesuffix(".git")
    if not is_on_github(url, github):
        return url
    return url[len(web_url(github)) + 1 :].lower()


def is_on_github(url: str, github: GitHubSettings) -> bool:
    return url.lower().startswith(f"{web_url(github).lower()}/")


def needs_github(source: Source, github: GitHubSettings) -> bool:
    if isinstance(source, RemoteSource):
        return is_on_github(source.url, github)
    return isinstance(source, PullSource)


def _repository_of(source: Source, github: GitHubSettings) -> str | None:
    match source:
        case DiffSource():
            return None
        case LocalSource():
            return source.path
        case RemoteSource():
            return repository_name(source.url, github)
        case PullSource():
            return repository_name(source.address.repository, github)
