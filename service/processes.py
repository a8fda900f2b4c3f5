"""The long-running processes: what each is made of, how it starts and how it stops."""

import logging
import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from analyzers.version import VERSION
from retrieval.errors import BadInput, Unavailable
from service.access.resealing import reseal_apps
from service.access.vault import Vault, WrongKey
from service.api.app import create_app
from service.api.backend import Backend
from service.api.server import listen, serving, url_of
from service.api.token import stored_token, token_file
from service.logs import configure_logs
from service.settings import Settings
from service.wiring import job_settings, open_vault, secrets_of, with_registered_app
from storage import schema
from storage.database import Database
from workers.github.client import GitHub
from workers.jobs.broker import Broker
from workers.jobs.resources import open_resources
from workers.jobs.runner import Runner
from workers.jobs.runner_name import runner_name
from workers.jobs.settings import JobSettings

log = structlog.get_logger()


@dataclass(frozen=True)
class RunningService:
    url: str
    token: str = field(repr=False)


class _JobsLeftRunning(Exception):
    """They were queued again, but their threads still wait for a model or for git."""


def serve(settings: Settings, host: str, port: int) -> None:
    with until_signalled() as stack:
        service = stack.enter_context(_service(settings, host, port, logging.INFO))
        log.info(f"revmend is listening on {service.url}", version=VERSION)
        if not settings.api_token:
            log.info(f"The API token is in {token_file(settings.data_dir)}")


def work(settings: Settings, alive_file: Path | None = None) -> None:
    if not settings.broker_url:
        raise BadInput(
            "A worker needs REVMEND_BROKER_URL, such as redis://localhost:6379/0. Without a broker,"
            " `revmend serve` runs the jobs itself."
        )
    if alive_file and not os.access(alive_file.parent, os.W_OK):
        raise BadInput(
            f"Cannot write {alive_file}. Give --alive-file a place in a writable folder."
        )
    secrets = secrets_of(settings)
    settings.make_data_dir()
    jobs = job_settings(settings, secrets)
    configure_logs(secrets)
    broker = Broker(settings.broker_url)
    with until_signalled() as stack:
        database = stack.enter_context(schema.current_database(settings.database_url))
        jobs = with_registered_app(jobs, open_vault(settings, database, secrets))
        broker.check()
        # An API on this machine must answer GitHub at once. Only later threads inherit it.
        os.nice(settings.worker_nice)
        runner = stack.enter_context(_runner(database, jobs, alive_file))
        stack.enter_context(broker.consuming(runner.run_due, jobs.slots))
        stack.callback(runner.stop_claiming)
        log.info("worker ready", slots=jobs.slots, version=VERSION)


@contextmanager
def running_service(
    settings: Settings, host: str = "127.0.0.1", port: int = 0
) -> Iterator[RunningService]:
    """The embedded service in this process, by default on a free loopback port."""
    embedded = settings.model_copy(update={"broker_url": None})
    with suppress(_JobsLeftRunning), _service(embedded, host, port, logging.ERROR) as service:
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
        broker = stack.enter_context(Broker(settings.broker_url)) if settings.broker_url else None
        if broker:
            _warn_if_down(broker)
        vault = open_vault(settings, database, secrets)
        jobs = with_registered_app(jobs, vault)
        _check_app(jobs, vault)
        backend = Backend(
            database=database,
            jobs=jobs,
            token=token,
            vault=vault,
            broker=broker,
            wake=broker.wake if broker else stack.enter_context(_runner(database, jobs)).wake,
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


def _warn_if_down(broker: Broker) -> None:
    """The API starts without Redis, as GitHub does not send a refused delivery again."""
    try:
        broker.check()
    except Unavailable as error:
        log.warning("broker unavailable", cause=str(error))


@contextmanager
def _runner(
    database: Database, jobs: JobSettings, alive_file: Path | None = None
) -> Iterator[Runner]:
    with runner_name(jobs.data_dir) as name, open_resources(jobs, database, name) as resources:
        runner = Runner(database, resources, name, alive_file)
        runner.start()
        try:
            yield runner
        finally:
            if not runner.drain():
                raise _JobsLeftRunning


@contextmanager
def until_signalled() -> Iterator[ExitStack]:
    """Keeps what the block has started running until SIGTERM or SIGINT. A second one kills."""
    received: list[int] = []
    stop_signals = (signal.SIGTERM, signal.SIGINT)

    def note(number: int, frame: object) -> None:
        received.append(number)
        for each in stop_signals:
            signal.signal(each, signal.SIG_DFL)

    try:
        with ExitStack() as stack:
            for number in stop_signals:
                stack.callback(signal.signal, number, signal.signal(number, note))
            yield stack
            while not received:
                time.sleep(0.1)
            log.info("stopping once the running reviews have finished")
    except _JobsLeftRunning:
        # An orderly exit would wait for those threads.
        os._exit(0)
