"""`revmend worker`: jobs that a broker wakes. It loads no web framework."""

import os
from pathlib import Path

import structlog

from analyzers.version import VERSION
from retrieval.errors import BadInput
from service.logs import configure_logs
from service.processes.lifetime import running_jobs, until_signalled
from service.settings import Settings
from service.wiring import job_settings, open_vault, secrets_of, with_registered_app
from storage import schema
from workers.jobs.broker import Broker

log = structlog.get_logger()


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
        runner = stack.enter_context(running_jobs(database, jobs, alive_file))
        stack.enter_context(broker.consuming(runner.run_due, jobs.slots))
        stack.callback(runner.stop_claiming)
        log.info("worker ready", slots=jobs.slots, version=VERSION)
