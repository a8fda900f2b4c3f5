"""Entrants side by side. `Comparison` is also the JSON format, field for field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scoring.aacr.figures import Difference, paired_differences
from scoring.aacr.grading import Graded
from scoring.aacr.score import Judged, Score, score_of


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """One entrant less the baseline, by measure."""

    name: str
    overall: dict[str, Difference]
    inline: dict[str, Difference]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    schema: int = 1
    status: Literal["complete", "partial"]
    judge: str
    baseline: str
    runs: list[Score]
    differences: list[Contrast]


def compare(entrants: Sequence[Judged], target_precision: float) -> Comparison:
    """The first is the baseline."""
    baseline, *others = entrants
    scores = [score_of(judged, target_precision) for judged in entrants]
    return Comparison(
        status=scores[0].status,
        judge=baseline.judge,
        baseline=baseline.entrant.name,
        runs=scores,
        differences=[
            Contrast(
                name=other.entrant.name,
                overall=_paired(baseline.pulls, other.pulls),
                inline=_paired(baseline.placed("inline"), other.placed("inline")),
            )
            for other in others
        ],
    )


def _paired(first: Sequence[Graded], second: Sequence[Graded]) -> dict[str, Difference]:
    return paired_differences([pull.counts for pull in first], [pull.counts for pull in second])
