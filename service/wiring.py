"""Turns the settings into what the jobs work with, and lists the secrets that must be masked."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from analyzers.llm.address import credentials_of
from retrieval.network.proxies import proxy_secrets
from service.access.vault import Vault
from service.settings import SECRETS, Settings
from storage.database import Database
from workers.github.address import web_url
from workers.jobs.settings import JobSettings, Timing


def job_settings(settings: Settings, secrets: list[str]) -> JobSettings:
    return JobSettings(
        data_dir=settings.data_dir,
        cache_dir=settings.cache_dir,
        cache_bytes=settings.cache_bytes,
        local_roots=settings.local_roots,
        git_hosts=settings.git_hosts,
        github=settings.github_settings(),
        model=settings.model_settings(),
        embedder=settings.embedder(),
        policy=settings.policy(),
        terms=settings.terms(),
        public_url=settings.public_url,
        private_paths=settings.private_paths(),
        slots=settings.job_slots,
        retention_days=settings.retention_days,
        queue_limit=settings.queue_limit,
        timing=Timing.with_lease(settings.lease_seconds),
        secrets=secrets,
    )


def open_vault(settings: Settings, database: Database, secrets: list[str]) -> Vault:
    return Vault(
        database=database,
        github_url=web_url(settings.github_settings()),
        data_dir=settings.data_dir,
        keys=settings.encryption_keys,
        masked=secrets,
    )


def with_registered_app(jobs: JobSettings, vault: Vault) -> JobSettings:
    return replace(jobs, github=replace(jobs.github, registered=vault.load))


def secrets_of(settings: Settings) -> list[str]:
    values = [getattr(settings, name) for name in SECRETS if not name.endswith("_url")]
    secrets = [settings.github_settings().token, *(v for v in values if isinstance(v, str))]
    secrets += [*settings.encryption_keys, *proxy_secrets()]
    secrets += credentials_of(settings.model_url, settings.model_headers.values())
    secrets += credentials_of(settings.embedding_url) + credentials_of(settings.github_url)
    for url in (settings.database_url, settings.broker_url or ""):
        # The rest of such a query holds options, such as `sslmode=verify-full`.
        query = parse_qs(urlsplit(url).query)
        passwords = [*query.get("password", ()), *query.get("sslpassword", ())]
        secrets += credentials_of(url.partition("?")[0], passwords)
    return [secret for secret in secrets if secret]
