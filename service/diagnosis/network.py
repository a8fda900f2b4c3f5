"""Checks the way to other hosts: proxies, certificates, git's reach, and clocks that agree."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from analyzers.llm.client import ModelClient
from retrieval.errors import BadInput, Unavailable
from retrieval.network.proxies import proxy_for
from retrieval.network.trust import named_sources, trusted_bundle
from retrieval.snapshots.remote import Remote
from service.diagnosis.machine import PLAIN_GIT
from service.diagnosis.result import Diagnosis
from service.settings import Settings
from storage.database import Database, now
from workers.github.address import api_url, web_url
from workers.github.settings import GitHubSettings
from workers.github.transport import open_transport

_NOTED_SKEW_SECONDS = 30
# The App's JWT is dated back by this much, and GitHub refuses one from the future.
_FATAL_SKEW_SECONDS = 60
_GIT_SECONDS = 20
_ABSENT_REPOSITORY = "revmend-doctor/no-such-repository.git"
_GITHUB_ANSWERED = re.compile(r"could not read Username|repository '.*' not found")
_NO_GITHUB = "Not tried: no App is known, and neither GITHUB_TOKEN nor REVMEND_GITHUB_URL is set."


def check_proxies(settings: Settings) -> Diagnosis:
    ways = {name: proxy_for(url) for name, url in _destinations(settings)}
    if not any(ways.values()):
        return Diagnosis("Proxy", "not_configured", "Every host is reached directly.")
    lines = (
        f"{name}: {f'through {proxy}' if proxy else 'direct'}." for name, proxy in ways.items()
    )
    return Diagnosis("Proxy", "ok", " ".join(lines))


def check_certificates() -> Diagnosis:
    count = trusted_bundle().count("BEGIN CERTIFICATE")
    sources = ", ".join(["Mozilla's list", "the system", *named_sources()])
    return Diagnosis("Certificates", "ok", f"{count} authorities are trusted, from: {sources}.")


def check_git_reach(settings: GitHubSettings) -> Diagnosis:
    """Even a refusal shows that the name, the proxy and the certificate work for git."""
    if not _is_in_use(settings):
        return Diagnosis("Git to GitHub", "not_configured", _NO_GITHUB)
    remote = Remote(f"{web_url(settings)}/{_ABSENT_REPOSITORY}")
    finished = remote.reached_by(PLAIN_GIT).run("ls-remote", remote.url, timeout=_GIT_SECONDS)
    if finished.status != 0 and not _GITHUB_ANSWERED.search(finished.errors):
        raise remote.explain(finished)
    return Diagnosis("Git to GitHub", "ok", f"git reaches {web_url(settings)}.")


def check_clock(database: Database | None, settings: GitHubSettings) -> Diagnosis:
    leads = {}
    if database and not database.is_sqlite:
        with database.reading() as session:
            leads["the database"] = _lead_over(now(session))
    if _is_in_use(settings):
        # The App's check tells of a GitHub that does not answer.
        with suppress(BadInput, Unavailable), open_transport(settings) as transport:
            if moment := transport.read_clock():
                leads["GitHub"] = _lead_over(moment)
    if not leads:
        return Diagnosis("Clock", "skipped", "Neither Postgres nor GitHub gave a time to compare.")
    wrong = [
        f"{abs(lead):,.0f} seconds {'ahead of' if lead > 0 else 'behind'} {name}'s"
        for name, lead in leads.items()
        if abs(lead) >= _NOTED_SKEW_SECONDS
    ]
    if not wrong:
        return Diagnosis("Clock", "ok", f"It agrees with {' and '.join(leads)}.")
    return Diagnosis(
        "Clock",
        "failed" if abs(leads.get("GitHub", 0)) >= _FATAL_SKEW_SECONDS else "warning",
        f"It is {' and '.join(wrong)}.",
        "Turn on NTP on each machine, as with `timedatectl set-ntp true`. GitHub refuses the App"
        " when the clocks differ.",
    )


def _destinations(settings: Settings) -> Iterator[tuple[str, str]]:
    github = settings.github_settings()
    yield "GitHub's API", api_url(github)
    yield "Git", web_url(github)
    if model := settings.model_settings():
        yield "The model", ModelClient(model).url
    if settings.embedding_url:
        yield "Embeddings", settings.embedding_url


def _is_in_use(settings: GitHubSettings) -> bool:
    """A machine that only reviews its own folders need not reach github.com."""
    if settings.token or settings.url != GitHubSettings.url:
        return True
    try:
        return bool(settings.current().app_id)
    except Unavailable:
        # There is an App, but no key that opens it.
        return True


def _lead_over(moment: datetime) -> float:
    return datetime.now(UTC).timestamp() - moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
