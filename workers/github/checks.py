"""revmend's check runs on a commit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import msgspec
import structlog

from workers.github.errors import Refused
from workers.github.session import Session

log = structlog.get_logger()

CHECK_NAME = "revmend"
Progress = Literal["queued", "in_progress"]
Conclusion = Literal["success", "failure", "neutral", "skipped", "cancelled", "action_required"]


@dataclass(frozen=True)
class CheckState:
    outcome: Progress | Conclusion
    title: str
    summary: str

    @property
    def is_concluded(self) -> bool:
        return self.outcome not in ("queued", "in_progress")

    @property
    def passes(self) -> bool:
        return self.outcome in ("success", "neutral", "skipped")


class _Output(msgspec.Struct):
    title: str | None = None
    summary: str | None = None


class _App(msgspec.Struct):
    slug: str = ""


class _Run(msgspec.Struct):
    id: int
    status: str
    conclusion: str | None = None
    external_id: str | None = None
    app: _App | None = None
    output: _Output = msgspec.field(default_factory=_Output)


class _Runs(msgspec.Struct):
    check_runs: list[_Run]


class Checks:
    """Each review has a run of its own, known by its id. GitHub counts a commit's latest run."""

    def __init__(
        self,
        session: Session,
        repository: str,
        guard: Callable[[], None],
        is_lost: Callable[[str], bool] = lambda run_id: False,
    ) -> None:
        """`is_lost` tells the id of a review that the database lacks, as after a restore."""
        self._is_lost = is_lost
        self._session = session
        self._path = f"/repos/{repository}"
        self._guard = guard

    def show(self, head: str, run_id: str, state: CheckState, *, replacing: bool = True) -> None:
        """Safe to repeat. Unless `replacing`, no new run hides one that the commit has."""
        try:
            self._session.persist(lambda: self._show(head, run_id, state, replacing))
        except Refused as refusal:
            # The permission is optional, and a person's token can never have it.
            log.info("check run not shown", status=refusal.status, needs="checks: write")

    def _show(self, head: str, run_id: str, state: CheckState, replacing: bool) -> None:
        query = f"check_name={CHECK_NAME}&filter=all&per_page=100"
        listed = self._session.read(f"{self._path}/commits/{head}/check-runs?{query}", _Runs)
        run = next((each for each in listed.check_runs if each.external_id == run_id), None)
        if replacing:
            run = self._orphan(listed.check_runs, run_id) or run
        fields = _fields(state)
        if run is None and (replacing or not listed.check_runs):
            identity = {"name": CHECK_NAME, "head_sha": head, "external_id": run_id}
            self._session.write("POST", f"{self._path}/check-runs", identity | fields, self._guard)
        elif run is not None and _is_news(state, run):
            self._session.write("PATCH", f"{self._path}/check-runs/{run.id}", fields, self._guard)

    def _orphan(self, runs: list[_Run], run_id: str) -> _Run | None:
        """Our latest run, if its review is lost. It is carried on: none else would conclude it."""
        latest = max(filter(self._is_ours, runs), key=lambda run: run.id, default=None)
        if latest is None or latest.external_id in (None, "", run_id):
            return None
        return latest if self._is_lost(str(latest.external_id)) else None

    def _is_ours(self, run: _Run) -> bool:
        """A workflow's job is a run too, and may have the same name."""
        slug = run.app.slug if run.app else None
        return slug is None or (
            slug != "github-actions" and f"{slug}[bot]" == self._session.login()
        )


def _fields(state: CheckState) -> dict[str, object]:
    output = {"title": state.title, "summary": state.summary}
    if state.is_concluded:
        return {"status": "completed", "conclusion": state.outcome, "output": output}
    return {"status": state.outcome, "output": output}


def _is_news(state: CheckState, run: _Run) -> bool:
    """A run never goes backward."""
    if not state.is_concluded:
        return (run.status, state.outcome) == ("queued", "in_progress")
    if state.outcome == "cancelled" and run.conclusion:
        return False
    return (run.conclusion, run.output) != (state.outcome, _Output(state.title, state.summary))
