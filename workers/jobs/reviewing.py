"""Runs the pipeline for a job, with its ports filled from the database and the operator's terms."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from analyzers import pipeline
from analyzers.ports import ModelCall, Ports
from analyzers.preparation import prepare
from analyzers.report import Report
from analyzers.request import ReviewRequest
from analyzers.sandbox.testing import fix_tester
from analyzers.terms import Terms
from retrieval.cache.disk import DiskFull, has_room
from retrieval.change.change import Change
from retrieval.errors import BadInput
from retrieval.index.store import store_folder
from retrieval.lazy import cached_property
from retrieval.snapshots.snapshot import Snapshot
from storage import outages
from storage.claiming import is_any_kept_waiting
from storage.dashboard.diffs import save_diff
from storage.database import DatabaseUnavailable
from storage.learnings import memory_of
from storage.leases import Lease, LeaseLost, Wait
from storage.postings import awaits_posting
from storage.tables import ReviewRow, Service
from workers.jobs.budget import budgeted
from workers.jobs.call_log import CallLog
from workers.jobs.heartbeat import Heartbeat
from workers.jobs.outages import wait_for
from workers.jobs.request import JobRequest, PullSource, read_request
from workers.jobs.resources import Resources

_RESUMING_NOTE = "The model is unavailable. The rest of the review follows when it is back."
_TURN_LOOKS = 30


class GivingWay(Exception):
    """The review has had a long turn, and others wait. What it has paid for is kept."""


@dataclass(frozen=True)
class Job:
    """One attempt's view of a review."""

    lease: Lease
    row: ReviewRow
    """As it was when the attempt began."""
    resources: Resources
    heartbeat: Heartbeat
    model_outages: list[str] = field(default_factory=list)
    """The causes of this attempt's failed calls that may work later."""

    @cached_property
    def asked(self) -> JobRequest:
        return read_request(self.row.request)

    @cached_property
    def terms(self) -> Terms:
        return self.resources.settings.terms_for(self.row.repository)

    @cached_property
    def calls(self) -> CallLog:
        source = self.asked.source
        return CallLog(self.lease, self.row, afresh=isinstance(source, PullSource) and source.full)

    @property
    def is_reviewed(self) -> bool:
        """A partial report is made again, at the cost of only the calls that it lacks."""
        return self.row.report is not None and self.row.report["status"] == "complete"

    @cached_property
    def is_posted_in_part(self) -> bool:
        """An earlier attempt ended with a partial report, and that has gone out."""
        has_part = self.row.report is not None and not self.is_reviewed
        return has_part and not awaits_posting(self.lease.database, self.row.id)

    def wait_for_the_model(self) -> Wait | None:
        timing = self.resources.settings.timing
        return wait_for("model", self.row, timing) if self.model_outages else None

    def note_served_by(self, service: Service) -> None:
        """If this review was trying it for the others, they need not wait until it ends."""
        if self.row.waits_for == service:
            with suppress(DatabaseUnavailable, LeaseLost):
                self.lease.stop_waiting()
                outages.resume(self.lease.database, service, on_trial=True)

    def prepare(
        self, change: Change, title: str = "", description: str = "", tip: Snapshot | None = None
    ) -> ReviewRequest:
        asked, policy = self.asked, self.resources.settings.policy
        title, description = asked.title or title, asked.description or description
        request = prepare(change, asked.options, title, description, policy, self.terms, tip)
        self.lease.note_options(request.options.profile, request.options.strategy)
        if self.row.repository is None:
            return request
        return replace(request, memory=memory_of(self.lease.database, self.row.repository))

    def review(
        self, request: ReviewRequest, preview: Callable[[Report], None] | None = None
    ) -> Report:
        settings, calls, test = self.resources.settings, self.calls, self.terms.test
        with self._index_folder() as folder, self.resources.open_store(folder) as store:
            ports = Ports(
                store=store,
                model=self.resources.model,
                embedder=settings.embedder,
                recall=calls.recall,
                record=self._record,
                keep=calls.keep,
                outage=self.model_outages.append,
                progress=_Clock(self).look,
                preview=preview,
                test_fix=fix_tester(test, settings.private_paths) if test else None,
            )
            database, row = self.lease.database, self.row
            with budgeted(ports, database, self.terms, row.repository, row.id) as limited:
                report = pipeline.review(request, limited)
        calls.flush()
        if report.status == "partial" and not has_room(settings.data_dir):
            raise DiskFull(settings.data_dir)
        if report.status == "partial" and self.wait_for_the_model():
            report = replace(report, notes=(_RESUMING_NOTE, *report.notes))
        save_diff(self.lease, request.change, report)
        return report

    def _record(self, call: ModelCall) -> None:
        had_paid = self.calls.has_paid
        self.calls.record(call)
        if self.calls.has_paid and not had_paid:
            self.note_served_by("model")

    @contextmanager
    def _index_folder(self) -> Iterator[Path]:
        cache = self.resources.settings.cache_dir
        if self.row.repository is not None:
            yield store_folder(cache, self.row.repository)
            return
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="diff-", dir=cache) as folder:
            yield Path(folder)


class _Clock:
    """Ends an attempt that has lost its lease, or has had its time."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._timing = job.resources.settings.timing
        self._deadline = time.monotonic() + self._timing.review
        self._turn_ends_at: float | None = None

    def look(self, stage: str, done: int, total: int) -> None:
        self._job.heartbeat.cancel_if_lost()
        if time.monotonic() > self._deadline:
            raise BadInput(
                f"The review took more than {self._timing.review / 3600:g} hours. Split the change,"
                " ignore some of its paths, or raise REVMEND_MODEL_CONCURRENCY."
            )
        # The turn starts with the first answer, so that every attempt gets further than the last.
        if stage == "model" and done < total and self._job.calls.has_paid:
            self._give_way_if_due()

    def _give_way_if_due(self) -> None:
        turn = self._timing.turn
        self._turn_ends_at = self._turn_ends_at or time.monotonic() + turn
        if time.monotonic() < self._turn_ends_at:
            return
        self._turn_ends_at = time.monotonic() + turn / _TURN_LOOKS
        with suppress(DatabaseUnavailable):
            # Any slot that is free would have taken it in less time.
            if is_any_kept_waiting(self._job.lease.database, timedelta(seconds=turn / 10)):
                self._job.calls.flush()
                raise GivingWay
