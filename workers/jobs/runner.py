"""Runs due jobs in a fixed number of slots, sweeps for lost ones, and drains."""

import fcntl
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

import structlog

from storage.database import Database, DatabaseUnavailable
from storage.leases import Lease, LeaseLost, claim_next, requeue_expired, requeue_left_by
from workers.jobs.job import run_job
from workers.jobs.resources import Resources
from workers.jobs.warming import warm_next

log = structlog.get_logger()


class Runner:
    """It needs no wake-up to find work: one only spares a job the wait for the next sweep."""

    def __init__(self, database: Database, resources: Resources, name: str) -> None:
        self._database = database
        self._resources = resources
        self._name = name
        self._timing = resources.settings.timing
        self._stopping = threading.Event()
        self._changed = threading.Condition()
        self._busy_slots = 0
        self._leases: set[Lease] = set()
        self._idle = threading.Event()

    def start(self) -> None:
        for review_id in requeue_left_by(self._database, self._name):
            log.warning("review requeued", review=review_id, cause="it was interrupted")
        threading.Thread(target=self._sweep, name="sweeper", daemon=True).start()
        threading.Thread(target=self._warm, name="warmer", daemon=True).start()

    def wake(self) -> None:
        """Runs due jobs on a new thread, if a slot is free."""
        if self._take_slot():
            threading.Thread(target=self._fill_slot, name="job", daemon=True).start()

    def run_due(self) -> None:
        """The same on the caller's thread."""
        if self._take_slot():
            self._fill_slot()

    def stop_claiming(self) -> None:
        self._stopping.set()

    def drain(self) -> bool:
        """Lets running jobs finish. False if some took too long, and were queued again."""
        self.stop_claiming()
        with self._changed:
            if self._changed.wait_for(lambda: self._busy_slots == 0, self._timing.drain):
                return True
            unfinished = list(self._leases)
        for lease in unfinished:
            with suppress(LeaseLost, DatabaseUnavailable):
                lease.hand_back()
                log.info("review requeued", review=lease.review_id, cause="the process is stopping")
        return False

    def _sweep(self) -> None:
        while not self._stopping.is_set():
            with _outliving_errors():
                for review_id in requeue_expired(self._database):
                    log.warning("review requeued", review=review_id, cause="its lease expired")
                self.wake()
            self._stopping.wait(self._timing.sweep)

    def _warm(self) -> None:
        """Starts once no review is due, and takes no slot, so that none waits for it."""
        while not self._stopping.is_set():
            if self._idle.wait(self._timing.sweep):
                self._idle.clear()
                with _outliving_errors():
                    if warm_next(self._database, self._resources, self._stopping):
                        self.wake()

    def _take_slot(self) -> bool:
        with self._changed:
            if self._stopping.is_set() or self._busy_slots >= self._resources.settings.slots:
                return False
            self._busy_slots += 1
            return True

    def _fill_slot(self) -> None:
        duration = timedelta(seconds=self._timing.lease)
        with _outliving_errors():
            while not self._stopping.is_set() and (
                lease := claim_next(self._database, self._name, duration)
            ):
                # More may be due.
                self.wake()
                self._run(lease)
            self._idle.set()
        with self._changed:
            self._busy_slots -= 1
            self._changed.notify_all()

    def _run(self, lease: Lease) -> None:
        with self._changed:
            self._leases.add(lease)
        try:
            run_job(lease, self._resources)
        finally:
            with self._changed:
                self._leases.remove(lease)


@contextmanager
def runner_name(data_dir: Path) -> Iterator[str]:
    """The name of the last runner in this folder if that has ended, else a new one.

    The system frees the lock however its holder ends, so what still runs under that name is lost.
    """
    name = f"{socket.gethostname()}-{uuid.uuid4().hex[:12]}"
    with (data_dir / "runner").open("a+") as file:
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if file.tell() == 0:
                print(name, file=file, flush=True)
            file.seek(0)
            name = file.read().strip()
        yield name


@contextmanager
def _outliving_errors() -> Iterator[None]:
    """The top of a thread. Whatever was left undone, a later sweep finds."""
    try:
        yield
    except DatabaseUnavailable as error:
        log.warning("database unavailable", cause=str(error))
    except Exception:
        log.exception("runner failed")
