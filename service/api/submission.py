"""Turns a form into a stored job, after checking all that can be checked at once."""

import hashlib
import json
import os
from functools import partial
from urllib.parse import unquote

import structlog
from fastapi import HTTPException

from analyzers.request import Choices
from retrieval.cache.disk import DiskFull, has_room
from retrieval.errors import BadInput
from retrieval.snapshots.remote import check_ref, check_remote_url
from service.access.viewer import Viewer
from service.api.backend import Backend
from service.api.forms import DiffForm, Form, PullRequestForm, RepositoryForm, read_form
from service.api.sealing import unsealed_source, with_sealed_source
from storage import reviews
from storage.dashboard.retry import RETRIABLE, retry_review
from storage.tables import ReviewRow
from workers.github.address import parse_pull_url
from workers.jobs.changes import read_diff
from workers.jobs.local import open_local
from workers.jobs.request import (
    DiffSource,
    JobRequest,
    LocalSource,
    PullSource,
    RemoteSource,
    Source,
    new_review,
    repository_name,
)
from workers.jobs.settings import JobSettings

log = structlog.get_logger()


def submit(backend: Backend, viewer: Viewer, body: bytes, idempotency_key: str | None) -> ReviewRow:
    form = read_form(body)
    if not idempotency_key:
        return submit_form(backend, viewer, form)
    # Each token has keys of its own, so that none can find or block another's review.
    once = reviews.Idempotency(f"{viewer.identity} {idempotency_key}", _hash(form))
    # A repeat gets its review even if the branch that it names has gone since.
    earlier = reviews.submitted_earlier(backend.database, once)
    return earlier or submit_form(backend, viewer, form, once)


def submit_form(
    backend: Backend, viewer: Viewer, form: Form, once: reviews.Idempotency | None = None
) -> ReviewRow:
    # Before anything is opened, so that no error tells what lies outside the limit.
    _check_right(viewer, _named_repository(form, backend.jobs))
    request = JobRequest(
        _checked_source(form, backend),
        Choices(profile=form.profile, strategy=form.strategy, fix=form.fix),
        form.title or "",
        form.description or "",
    )
    new = new_review(request, backend.jobs.github)
    _check_right(viewer, new.repository)
    if not backend.jobs.terms_for(new.repository).served:
        raise BadInput(
            f"The operator's policy does not serve {new.repository or 'a bare diff'}. Add it to"
            " the file that REVMEND_POLICY names."
        )
    _require_capacity(backend, new.repository)
    if isinstance(form, DiffForm):
        new = with_sealed_source(backend.vault, new)
    review = reviews.submit(backend.database, new, once)
    log.info("review accepted", review=review.id)
    backend.wake()
    return review


def _named_repository(form: Form, jobs: JobSettings) -> str | None:
    match form:
        case DiffForm():
            return None
        case PullRequestForm():
            return parse_pull_url(form.pull_request, jobs.github).repository.lower()
        case RepositoryForm():
            path = _local_path(form.repository)
            if path is None:
                return repository_name(form.repository, jobs.github)
            return path if "\0" in path else os.path.realpath(path)


def _check_right(viewer: Viewer, repository: str | None) -> None:
    if viewer.may_write(repository):
        return
    if viewer.role == "read":
        detail = "You may only read. Starting a review needs the role submit, or write access."
    elif repository is None:
        detail = (
            "A bare diff belongs to no repository, and your access is limited to some. Name a pull"
            " request, or use a token without a limit."
        )
    else:
        detail = "You may not start reviews in this repository. Check its name, or ask for access."
    raise HTTPException(403, detail)


def retry(backend: Backend, viewer: Viewer, review: ReviewRow) -> None:
    _check_right(viewer, review.repository)
    if review.status in RETRIABLE:
        _require_capacity(backend, review.repository)
    retry_review(backend.database, review.id, partial(unsealed_source, backend.vault))
    log.info("review retried", review=review.id)
    backend.wake()


def _require_capacity(backend: Backend, repository: str | None) -> None:
    """Not for webhooks: GitHub does not send one again, so they may use the disk's reserve."""
    if (folder := backend.database.folder) and not has_room(folder):
        raise DiskFull(folder)
    reviews.require_space_in_queue(backend.database, repository, backend.jobs.queue_limit)


def _hash(form: Form) -> str:
    fields = form.model_dump(exclude_defaults=True)
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def _checked_source(form: Form, backend: Backend) -> Source:
    match form:
        case DiffForm():
            source = DiffSource(form.diff, form.files or {})
            read_diff(source)
            return source
        case PullRequestForm():
            return _pull_source(form, backend)
        case RepositoryForm():
            return _repository_source(form, backend.jobs)


def _pull_source(form: PullRequestForm, backend: Backend) -> PullSource:
    address = parse_pull_url(form.pull_request, backend.jobs.github)
    if form.post and not backend.can_post:
        raise BadInput(
            "Only the GitHub App can post a review. Register it at /ui/setup, or set"
            " REVMEND_GITHUB_APP_ID and REVMEND_GITHUB_PRIVATE_KEY, or leave `post` out."
        )
    return PullSource(address, post=backend.can_post if form.post is None else form.post)


def _repository_source(form: RepositoryForm, jobs: JobSettings) -> LocalSource | RemoteSource:
    path = _local_path(form.repository)
    if path is None:
        check_remote_url(form.repository, jobs.git_hosts)
        check_ref(form.base)
        check_ref(form.head)
        return RemoteSource(form.repository, form.base, form.head)
    with open_local(path, jobs) as repository:
        return LocalSource(
            str(repository.work_tree or repository.git_dir),
            base=repository.resolve(form.base),
            head=repository.resolve(form.head),
        )


def _local_path(repository: str) -> str | None:
    """None for a remote."""
    for prefix in ("file:///", "file://localhost/"):
        if repository.lower().startswith(prefix):
            return "/" + unquote(repository[len(prefix) :], errors="surrogateescape")
    if repository.startswith("/"):
        return repository
    if ":" not in repository:
        raise BadInput(
            "`repository` is neither a URL nor an absolute path. Give one such as"
            " https://github.com/OWNER/NAME or /srv/git/NAME."
        )
    return None
