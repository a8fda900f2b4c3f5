"""Judges entrants against a dataset. `Score` is also the JSON format, field for field."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from analyzers.render.counts import counted
from scoring.aacr import breakdowns
from scoring.aacr.confidence import Confidence, study_confidence
from scoring.aacr.entrant import Cost, Entrant, cost_of
from scoring.aacr.figures import Figures, figures_of
from scoring.aacr.grading import Graded, Sheet, grade, lay_out
from scoring.aacr.judges.judge import Judge, Verdicts
from scoring.aacr.records import Record, align

_STATUS_NOTES = {
    "absent": "No output, so every reference is missed",
    "failed": "The review failed, so every reference is missed",
    "unfinished": "Not reviewed to the end yet, so every reference is missed",
    "partial": "Only partly reviewed",
}


@dataclass(frozen=True)
class Labels:
    dataset: Sequence[Record]
    rejected: Sequence[Record] | None = None


@dataclass(frozen=True, kw_only=True)
class JudgeError:
    url: str
    pairs: int
    cause: str


@dataclass(frozen=True, kw_only=True)
class Judged:
    """One entrant, on the pull requests that the judge decided in full."""

    entrant: Entrant
    labels: Labels
    judge: str
    verdicts: Verdicts
    pulls: Sequence[Graded]
    errors: list[JudgeError]

    def placed(self, placement: str) -> list[Graded]:
        """As if the tool had made only these comments."""
        return [grade(pull.sheet.placed(placement), self.verdicts) for pull in self.pulls]


@dataclass(frozen=True, kw_only=True)
class Score:
    schema: int = 1
    status: Literal["complete", "partial"]
    """`partial` if the judge failed somewhere."""
    name: str
    setup: Mapping[str, str | None] | None
    judge: str
    overall: Figures
    rejected_references: int | None
    """None if no rejected comments were given, so that none could be hit."""
    by_placement: dict[str, Figures]
    by_language: dict[str, Figures]
    by_category: dict[str, breakdowns.CategoryFigures]
    by_context: dict[str, breakdowns.Found]
    confidence: Confidence
    cost: Cost | None
    pull_requests: list[breakdowns.PullFigures]
    judge_errors: list[JudgeError]
    notes: list[str]


def judge_entrants(labels: Labels, entrants: Sequence[Entrant], judge: Judge) -> list[Judged]:
    """A pull request on which the judge fails is left out for all, so that they stay paired."""
    laid_out = [lay_out(labels.dataset, labels.rejected or (), entrant) for entrant in entrants]
    verdicts = judge.decide(
        {pair for sheets in laid_out for sheet in sheets for pair in sheet.pairs}
    )
    undecided = {pair.pull for pair in verdicts.errors}
    return [
        Judged(
            entrant=entrant,
            labels=labels,
            judge=judge.name,
            verdicts=verdicts,
            pulls=[grade(sheet, verdicts) for sheet in sheets if sheet.record.key not in undecided],
            errors=_judge_errors(labels.dataset, verdicts),
        )
        for entrant, sheets in zip(entrants, laid_out, strict=True)
    ]


def score_of(judged: Judged, target_precision: float) -> Score:
    pulls = judged.pulls
    sheets = [pull.sheet for pull in pulls]
    overall = figures_of([pull.counts for pull in pulls])
    outcomes = [outcome for pull in pulls for outcome in pull.comment_outcomes()]
    rejected = sum(len(sheet.rejected) for sheet in sheets)
    return Score(
        status="partial" if judged.errors else "complete",
        name=judged.entrant.name,
        setup=judged.entrant.setup,
        judge=judged.judge,
        overall=overall,
        rejected_references=None if judged.labels.rejected is None else rejected,
        by_placement={
            placement: figures_of([pull.counts for pull in judged.placed(placement)])
            for placement in ("inline", "summary")
        },
        by_language=breakdowns.by_language(pulls),
        by_category=breakdowns.by_category(pulls),
        by_context=breakdowns.by_context(pulls),
        confidence=study_confidence(outcomes, overall.references, target_precision),
        cost=cost_of([sheet.effort for sheet in sheets if sheet.effort]),
        pull_requests=breakdowns.by_pull(pulls),
        judge_errors=judged.errors,
        notes=_notes(judged, sheets),
    )


def _judge_errors(dataset: Sequence[Record], verdicts: Verdicts) -> list[JudgeError]:
    urls = {record.key: record.url for record in dataset}
    causes = Counter((pair.pull, cause) for pair, cause in verdicts.errors.items())
    return [
        JudgeError(url=urls[key], pairs=pairs, cause=cause)
        for (key, cause), pairs in sorted(causes.items())
    ]


def _notes(judged: Judged, sheets: Sequence[Sheet]) -> list[str]:
    dataset, records = judged.labels.dataset, judged.entrant.records
    statuses = Counter(sheet.status for sheet in sheets)
    pulls = {
        "Left out, because the judge failed": len(dataset) - len(sheets),
        **{note: statuses[status] for status, note in _STATUS_NOTES.items()},
        "Ignored, as not among those scored": len(records) - len(align(dataset, records)),
    }
    notes = [f"{note}: {counted(count, 'pull request')}." for note, count in pulls.items() if count]
    if unplaced := sum(one.place is None for sheet in sheets for one in sheet.comments):
        notes.append(f"No path or no line, so counted as noise: {counted(unplaced, 'comment')}.")
    return notes
