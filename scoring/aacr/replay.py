"""Reviews a run's pull requests, several at once, and logs each as a live review is logged."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError
from analyzers.ports import Ports
from analyzers.preparation import prepare
from analyzers.report import Report
from analyzers.request import ReviewOptions, ReviewRequest
from analyzers.review.scheduling import run_all
from retrieval.context.settings import Embedder
from retrieval.cores import usable_cores
from retrieval.errors import BadInput, Unavailable
from retrieval.index.store import IndexStore, store_folder
from scoring.aacr.records import Address
from scoring.repositories import Repositories
from storage.bench_runs import begin_review, recall_own_reply
from storage.dashboard.diffs import save_diff
from storage.database import Database, DatabaseUnavailable
from storage.leases import Lease, LeaseLost
from storage.results import save_report
from workers.jobs.call_log import CallLog


class Case(NamedTuple):
    """All that a replay knows of a record. The references are not part of it."""

    review_id: str
    address: Address
    source_commit: str
    target_commit: str


class Ended(NamedTuple):
    case: Case
    status: str
    findings: int
    cause: str | None


@dataclass(frozen=True, kw_only=True)
class Replay:
    database: Database
    repositories: Repositories
    cache_dir: Path
    reviewer: Callable[[ReviewRequest, Ports], Report]
    options: ReviewOptions
    model: ModelClient | None
    embedder: Embedder | None
    _processors: threading.Semaphore = field(
        default_factory=lambda: threading.Semaphore(usable_cores())
    )

    def run(self, cases: Sequence[Case], jobs: int, tell: Callable[[Ended], None]) -> None:
        def work(case: Case) -> list[Case]:
            tell(self._attempt(case))
            return []

        try:
            run_all(cases, work, jobs, lambda done, total: None)
        except LeaseLost:
            raise BadInput(
                "Another process has taken over this run. Let it finish, or give another --name."
            ) from None

    def _attempt(self, case: Case) -> Ended:
        try:
            with self._turn_to_compute() as end_turn:
                lease = begin_review(self.database, case.review_id)
                report = self._review(case, lease, end_turn)
        except (LeaseLost, DatabaseUnavailable):
            raise
        except (BadInput, Unavailable, ModelError) as error:
            cause = str(error)
        except Exception as error:  # noqa: BLE001 - one pull request must not end the whole run
            cause = f"An internal error stopped the review: {type(error).__name__}: {error}."
        else:
            save_report(lease, report)
            lease.finish(report.status)
            causes = (file.reason for file in report.files if file.status == "failed")
            return Ended(case, report.status, len(report.findings), next(causes, None))
        lease.finish("failed", cause)
        return Ended(case, "failed", 0, cause)

    def _review(self, case: Case, lease: Lease, end_turn: Callable[[], None]) -> Report:
        calls = CallLog(lease, lease.load())
        address, source, target = case.address, case.source_commit, case.target_commit
        folder = store_folder(self.cache_dir, address.repository.lower())
        with (
            self.repositories.open_change(address.repository, source, target) as change,
            IndexStore(folder) as store,
        ):
            ports = Ports(
                store=store,
                model=self.model,
                embedder=self.embedder,
                recall=partial(recall_own_reply, self.database, case.review_id),
                record=calls.record,
                progress=lambda stage, done, total: end_turn() if stage == "model" else None,
            )
            request = prepare(change, self.options)
            report = self.reviewer(request, ports)
            save_diff(lease, request.change, report)
        calls.flush()
        return report

    @contextmanager
    def _turn_to_compute(self) -> Iterator[Callable[[], None]]:
        """Any number of reviews may wait for the model, but only a few parse at once."""
        with ExitStack() as turn:
            turn.enter_context(self._processors)
            yield turn.close
