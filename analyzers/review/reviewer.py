"""The model's review of a change: recalled where it can be, else drafted and then verified."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.ports import Ports
from analyzers.render.counts import counted
from analyzers.report import Finding
from analyzers.request import ReviewRequest
from analyzers.review.asking import Asker
from analyzers.review.drafting import Drafter, Task
from analyzers.review.findings import FindingMaker
from analyzers.review.lenses import LENSES
from analyzers.review.packing import Batch, call_room
from analyzers.review.prompting import system_prompt
from analyzers.review.reading import Answer
from analyzers.review.reuse import KeptResults, Weight
from analyzers.review.verdicts import Draft
from analyzers.review.verifying import Verifier
from retrieval.change.path_kinds import is_test_path
from retrieval.context.unit import Unit
from retrieval.index.index import Index

_DIFF_SHARE = 0.6
_SMALLEST_UNIT = 200
_NO_SUMMARY = ((0, 0), "")


@dataclass(frozen=True)
class ModelReview:
    findings: tuple[Finding, ...]
    failed: Mapping[str, str]
    """Why each of these files was not reviewed, or only in part."""
    summary: str
    notes: tuple[str, ...]


def unit_size(model: ModelClient) -> int:
    """Tokens of diff for one unit, which leave room in a call for its context."""
    return max(
        int(call_room(model.limits(), system_prompt("review")) * _DIFF_SHARE), _SMALLEST_UNIT
    )


def review_units(
    request: ReviewRequest, units: Sequence[Unit], index: Index, ports: Ports
) -> ModelReview:
    if ports.model is None or not units:
        return ModelReview((), {}, "", ())
    return _Review(request, index, ports.model, ports).run(units)


class _Review:
    def __init__(
        self, request: ReviewRequest, index: Index, model: ModelClient, ports: Ports
    ) -> None:
        self._ports = ports
        self._first_lens = LENSES[request.options.profile][0]
        self._breaker = Breaker()
        asker = Asker(model, ports, self._breaker)
        self._drafter = Drafter(request, model, asker)
        self._verifier = Verifier(request, index, model, asker)
        self._kept = KeptResults(request, index, model, ports)
        self._maker = FindingMaker(request.change, index, Index(request.change.base, ports.store))
        self._findings: dict[Unit, list[Finding]] = {}
        self._notes: list[str] = []
        self._summaries: list[tuple[Weight, str]] = []

    def run(self, units: Sequence[Unit]) -> ModelReview:
        fresh = [unit for unit in units if not self._recalled(unit)]
        try:
            failed = self._ask_about(fresh)
        finally:
            self._breaker.cancel()
        findings = tuple(each for unit in units for each in self._findings.get(unit, ()))
        _, summary = max(self._summaries, default=_NO_SUMMARY)
        return ModelReview(findings, failed, summary, (*self._maker.notes(), *self._notes))

    def _recalled(self, unit: Unit) -> bool:
        recalled = self._kept.recall(unit)
        if recalled is not None:
            answer, weight = recalled
            self._findings[unit] = [each for each, _ in self._maker.findings(answer, [unit.path])]
            self._summaries.append((weight, answer.summary))
        return recalled is not None

    def _ask_about(self, units: Sequence[Unit]) -> dict[str, str]:
        """Gives the cause for each file that failed."""
        answers = self._drafter.draft(units, self._ports)
        verification = self._verifier.verify(self._drafts(answers, units), self._ports)
        for draft in verification.drafts:
            self._findings.setdefault(draft.unit, []).append(draft.finding)
        if refuted := sum(verification.refuted):
            dropped = counted(refuted, "finding")
            self._notes.append(f"Dropped {dropped} of the model that its second pass refuted.")
        summaries = {
            piece.path: (_weight(task.batch), answer.summary)
            for task, answer in answers
            if answer.summary and task.lens is self._first_lens
            for piece in task.batch
        }
        self._summaries += summaries.values()
        failed = verification.failed | self._drafter.failed()
        for unit in (unit for unit in units if unit.path not in failed):
            grounds = [each for own, each in verification.grounds if own is unit]
            summary = summaries.get(unit.path, _NO_SUMMARY)
            self._kept.keep(unit, self._findings.get(unit, ()), summary, grounds)
        return failed

    def _drafts(self, answers: Sequence[tuple[Task, Answer]], units: Sequence[Unit]) -> list[Draft]:
        drafts = []
        for task, answer in answers:
            paths = {piece.path for piece in task.batch}
            asked = [unit for unit in units if unit.path in paths]
            drafts += [
                Draft(finding, task.lens.purpose, _home(finding, asked), claim.depends_on)
                for finding, claim in self._maker.findings(answer, paths)
            ]
        return drafts


def _home(finding: Finding, units: Sequence[Unit]) -> Unit:
    """The unit that shows the finding's line, or failing that its file, in its diff or context."""

    def distance(unit: Unit) -> tuple[bool, bool, bool]:
        line = finding.start_line
        return (
            unit.path != finding.path,
            finding.path not in {unit.path, *(snippet.path for snippet in unit.snippets)},
            not any(hunk.covers(finding.side, line, line) for hunk in unit.hunks),
        )

    return min(units, key=distance)


def _weight(batch: Batch) -> Weight:
    """The call that saw most of the change, tests aside, says best what it does."""
    sizes = [(unit.path, sum(len(hunk.lines) for hunk in unit.hunks)) for unit in batch]
    return sum(size for path, size in sizes if not is_test_path(path)), len(batch)
