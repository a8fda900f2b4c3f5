"""Precision, recall and the rest from counts, with bootstrap intervals over pull requests."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Interval = tuple[float, float]
MEASURES = ("precision", "recall", "f1", "noise", "line_precision", "line_recall", "line_f1")

_RESAMPLES = 2000
_TAIL = 0.025
_SEED = 0


class Counts(NamedTuple):
    comments: int = 0
    references: int = 0
    matches: int = 0
    line_matches: int = 0
    rejected_hits: int = 0


@dataclass(frozen=True, kw_only=True)
class Figures:
    """The measures are fractions. They are None only when no pull request could be judged."""

    precision: float | None
    recall: float | None
    f1: float | None
    noise: float | None
    line_precision: float | None
    line_recall: float | None
    line_f1: float | None
    intervals: dict[str, Interval]
    """95%, by measure. Empty for fewer than two pull requests."""
    pull_requests: int
    comments: int
    references: int
    matches: int
    line_matches: int
    rejected_hits: int


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Interval | None

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


def share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def figures_of(pulls: Sequence[Counts]) -> Figures:
    total = _total(pulls)
    values: dict[str, Any] = _measures(total) if pulls else dict.fromkeys(MEASURES)
    samples = list(_resampled(pulls))
    intervals = {name: _interval([one[name] for one in samples]) for name in MEASURES if samples}
    return Figures(**values, intervals=intervals, pull_requests=len(pulls), **total._asdict())


def paired_differences(first: Sequence[Counts], second: Sequence[Counts]) -> dict[str, Difference]:
    """Second less first, for the same pull requests in the same order."""
    if not first:
        return {}
    before, after = _measures(_total(first)), _measures(_total(second))
    samples = list(zip(_resampled(first), _resampled(second), strict=True))
    return {
        name: Difference(
            after[name] - before[name],
            _interval([new[name] - old[name] for old, new in samples]) if samples else None,
        )
        for name in MEASURES
    }


def _measures(total: Counts) -> dict[str, float]:
    both = total.comments + total.references
    return {
        "precision": share(total.matches, total.comments),
        "recall": share(total.matches, total.references),
        "f1": share(2 * total.matches, both),
        "noise": share(total.comments - total.matches, total.comments),
        "line_precision": share(total.line_matches, total.comments),
        "line_recall": share(total.line_matches, total.references),
        "line_f1": share(2 * total.line_matches, both),
    }


def _total(pulls: Sequence[Counts]) -> Counts:
    return Counts(*map(sum, zip(*pulls, strict=True)))


def _resampled(pulls: Sequence[Counts]) -> Iterator[dict[str, float]]:
    """The draws depend only on the number of pull requests, which is what pairs two runs."""
    generator = random.Random(_SEED)
    for _ in range(_RESAMPLES if len(pulls) > 1 else 0):
        yield _measures(_total(generator.choices(pulls, k=len(pulls))))


def _interval(values: list[float]) -> Interval:
    ordered, outside = sorted(values), int(len(values) * _TAIL)
    return ordered[outside], ordered[-outside - 1]
