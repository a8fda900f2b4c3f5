"""`revmend serve`: the API, and with no broker the jobs too."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import structlog

from analyzers.version import VERSION
from retrieval.errors import Unavailable
from service.access.resealing import reseal_apps
from service.access.vault import Vault, WrongKey
from service.api.app import create_app
from service.api.backend import Backend
from service.api.server import listen, serving, url_of
from service.api.token import stored_token, token_file
from service.logs import configure_logs
from service.processes.lifetime import JobsLeftRunning, running_jobs, until_signalled
from service.settings import Settings
from service.wiring import job_settings, open_vault, secrets_of, with_registered_app
from storage import schema
from workers.github.client import GitHub
from workers.jobs.settings import JobSettings

if TYPE_CHECKING:
    from workers.jobs.broker import Broker

log = structlog.get_logger()


@dataclass(frozen=True)
class RunningService:
    url: str
    token: str = field(repr=False)


def serve(settings: Settings, host: str, port: int) -> None:
    with until_signalled() as stack:
        service = stack.enter_context(_service(settings, host, port, logging.INFO))
        log.info(f"revmend is listening on {service.url}", version=VERSION)
        if not settings.api_token:
            log.info(f"The API token is in {token_file(settings.data_dir)}")


@contextmanager
def running_service(
    settings: Settings, host: str = "127.0.0.1", port: int = 0
) -> Iterator[RunningService]:
    """The embedded service in this process, by default on a free loopback port."""
    embedded = settings.model_copy(update={"broker_url": None})
    with suppress(JobsLeftRunning), _service(embedded, host, port, logging.ERROR) as service:
        yield service


@contextmanager
def _service(settings: Settings, host: str, port: int, log_level: int) -> Iterator[RunningService]:
    secrets = secrets_of(settings)
    settings.make_data_dir()
    jobs = job_settings(settings, secrets)
    token = settings.api_token or stored_token(settings.data_dir)
    secrets.append(token)
    configure_logs(secrets, log_level)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        database = stack.enter_context(schema.current_database(settings.database_url))
        broker = _open_broker(settings.broker_url, stack) if settings.broker_url else None
        vault = open_vault(settings, database, secrets)
        jobs = with_registered_app(jobs, vault)
        _check_app(jobs, vault)
        backend = Backend(
            database=database,
            jobs=jobs,
            token=token,
            vault=vault,
            broker=broker,
            wake=broker.wake if broker else stack.enter_context(running_jobs(database, jobs)).wake,
        )
        stack.enter_context(serving(create_app(backend), listener))
        stack.callback(backend.closing.set)
        yield RunningService(url_of(listener), token)


def _check_app(jobs: JobSettings, vault: Vault) -> None:
    """The API starts without the App's key, so that its set-up page can say what is wrong."""
    try:
        with GitHub(jobs.github) as github:
            if jobs.github.webhook_secret and not github.is_app:
                log.warning("reviews will not be posted", cause="REVMEND_GITHUB_APP_ID is not set")
        if reseal_apps(vault)["moved"]:
            log.info("the App's credentials are now under the first encryption key")
    except WrongKey as error:
        log.error("the registered App cannot be used", cause=str(error))


def _open_broker(url: str, stack: ExitStack) -> "Broker":
    """The API starts without Redis, as GitHub does not send a refused delivery again."""
    # The embedded service is spared the import of Celery.
    from workers.jobs.broker import Broker

    broker = stack.enter_context(Broker(url))
    try:
        broker.check()
    except Unavailable as error:
        log.warning("broker unavailable", cause=str(error))
    return broker
