"""Keeps a process and its jobs running, and stops both in order."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import structlog

from storage.database import Database
from workers.jobs.resources import open_resources
from workers.jobs.runner import Runner
from workers.jobs.runner_name import runner_name
from workers.jobs.settings import JobSettings

log = structlog.get_logger()


class JobsLeftRunning(Exception):
    """They were queued again, but their threads still wait for a model or for git."""


@contextmanager
def running_jobs(
    database: Database, jobs: JobSettings, alive_file: Path | None = None
) -> Iterator[Runner]:
    with runner_name(jobs.data_dir) as name, open_resources(jobs, database, name) as resources:
        runner = Runner(database, resources, name, alive_file)
        runner.start()
        try:
            yield runner
        finally:
            if not runner.drain():
                raise JobsLeftRunning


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
    except JobsLeftRunning:
        # An orderly exit would wait for those threads.
        os._exit(0)
