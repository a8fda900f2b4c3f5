"""Runs due jobs and errands in slots of their own, sweeps for lost ones, and drains."""

import threading
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import structlog

from retrieval.cache.disk import DiskFull, has_room, least_room
from storage.dashboard.runners import SHOW_SECONDS, forget_runner, note_runner
from storage.database import Database, DatabaseUnavailable
from storage.errands import Errand, claim_errand, release_errands_of
from storage.leases import (
    Lease,
    LeaseLost,
    claim_next,
    has_any_expired,
    requeue_expired,
    requeue_left_by,
)
from storage.model_tickets import drop_tickets_of
from workers.errands.attempt import run_errand
from workers.jobs.catching_up import catch_up
from workers.jobs.job import run_job
from workers.jobs.resources import Resources
from workers.jobs.slots import Slots, outliving_errors
from workers.jobs.warming import warm_next
from workers.retention.caches import CacheKeeper
from workers.retention.keeping import apply_retention

log = structlog.get_logger()

# Errands mostly wait for GitHub, and a few for the model.
_ERRAND_SLOTS = 6


class Runner:
    """It needs no wake-up to find work: one only spares a job the wait for the next sweep."""

    def __init__(
        self, database: Database, resources: Resources, name: str, alive_file: Path | None = None
    ) -> None:
        """`alive_file` is touched now and then while the database answers, for a health check."""
        self._alive_file = alive_file
        self._database = database
        self._resources = resources
        self._name = name
        self._timing = resources.settings.timing
        self._stopping = threading.Event()
        self._cache_used = threading.Event()
        self._is_full = False
        duration = timedelta(seconds=self._timing.lease)
        self._jobs = Slots(
            "job",
            resources.settings.slots,
            claim=self._claim_job,
            run=self._run_job,
            stopping=self._stopping,
        )
        self._errands = Slots(
            "errand",
            _ERRAND_SLOTS,
            claim=lambda: claim_errand(database, duration, name),
            run=self._run_errand,
            stopping=self._stopping,
        )

    def start(self) -> None:
        for review_id in requeue_left_by(self._database, self._name):
            log.warning("review requeued", review=review_id, cause="it was interrupted")
        release_errands_of(self._database, self._name)
        drop_tickets_of(self._database, self._name)
        threading.Thread(target=self._sweep, name="sweeper", daemon=True).start()
        threading.Thread(target=self._reap, name="reaper", daemon=True).start()
        threading.Thread(target=self._catch_up, name="catcher", daemon=True).start()
        threading.Thread(target=self._warm, name="warmer", daemon=True).start()
        threading.Thread(target=self._tidy, name="tidier", daemon=True).start()
        threading.Thread(target=self._expire, name="expirer", daemon=True).start()

    def wake(self) -> None:
        """Runs due errands and jobs on new threads, if slots are free."""
        self._errands.wake()
        self._jobs.wake()

    def run_due(self) -> None:
        """The same, but with the jobs on the caller's thread."""
        self._errands.wake()
        self._jobs.run_due()

    def stop_claiming(self) -> None:
        self._stopping.set()

    def drain(self) -> bool:
        """Lets running work finish. False if some took too long, and is left to another attempt.

        What may be writing to GitHub keeps its lease until that expires. Any errand may be, since
        replies are written without a turn.
        """
        self.stop_claiming()
        deadline = time.monotonic() + self._timing.drain
        leases = self._jobs.await_end(self._timing.drain)
        for lease in leases or ():
            with suppress(LeaseLost, DatabaseUnavailable):
                if lease.hand_back_unless_posting():
                    cause = "the process is stopping"
                    log.info("review requeued", review=lease.review_id, cause=cause)
        errands = self._errands.await_end(max(deadline - time.monotonic(), 0))
        with suppress(DatabaseUnavailable):
            forget_runner(self._database, self._name)
        return leases is None and errands is None

    def _claim_job(self) -> Lease | None:
        folder = self._resources.settings.data_dir
        was_full, self._is_full = self._is_full, not has_room(folder)
        if self._is_full and not was_full:
            log.error("no review is started", cause=str(DiskFull(folder)))
        if self._is_full:
            self._cache_used.set()
            return None
        return claim_next(self._database, self._name, timedelta(seconds=self._timing.lease))

    def _run_job(self, lease: Lease) -> None:
        try:
            run_job(lease, self._resources)
        finally:
            self._cache_used.set()

    def _run_errand(self, errand: Errand) -> None:
        run_errand(errand, self._resources)
        # It may have fetched code, or queued a review.
        self._cache_used.set()
        self._jobs.wake()

    def _sweep(self) -> None:
        show_at = 0.0
        while not self._stopping.is_set():
            with outliving_errors():
                self.wake()
                if time.monotonic() >= show_at:
                    settings = self._resources.settings
                    room = least_room(settings.data_dir, settings.cache_dir)
                    note_runner(self._database, self._name, settings.slots, room)
                    show_at = time.monotonic() + SHOW_SECONDS
                    if self._alive_file is not None:
                        self._alive_file.touch()
            self._stopping.wait(self._timing.sweep)

    def _reap(self) -> None:
        while not self._stopping.wait(self._timing.sweep):
            with outliving_errors():
                if has_any_expired(self._database):
                    # If it is the database that was away, their holders are about to renew them.
                    self._stopping.wait(self._timing.heartbeat * 2)
                    for review_id in requeue_expired(self._database):
                        log.warning("review requeued", review=review_id, cause="its lease expired")

    def _catch_up(self) -> None:
        """A start is the likeliest end of a downtime, so the first round waits for no turn."""
        early = True
        while not self._stopping.is_set():
            with outliving_errors():
                catch_up(self._database, self._resources, self._name, early=early)
                early = False
            self._stopping.wait(self._timing.catch_up / 4)

    def _warm(self) -> None:
        """Starts once no review is due, and takes no slot, so that none waits for it."""
        while not self._stopping.is_set():
            if self._jobs.ran_dry.wait(self._timing.sweep):
                self._jobs.ran_dry.clear()
                with outliving_errors():
                    if warm_next(self._database, self._resources, self._stopping):
                        self._cache_used.set()
                        self._jobs.wake()

    def _tidy(self) -> None:
        """Apart from the slots, since repacking a mirror can take a minute."""
        keeper = CacheKeeper(self._database, self._resources.settings)
        while not self._stopping.wait(self._timing.sweep):
            if was_used := self._cache_used.is_set():
                self._cache_used.clear()
            with outliving_errors():
                keeper.look(was_used=was_used)

    def _expire(self) -> None:
        pause = self._timing.sweep
        while not self._stopping.wait(pause):
            pause = self._timing.lease
            with outliving_errors():
                apply_retention(self._database, self._resources.settings, self._stopping)
