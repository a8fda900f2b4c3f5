"""The plots of a comparison, as coordinates. The page's template draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.aacr.render.tables import percent
from scoring.aacr.score import Score

WIDTH, HEIGHT = 440, 300
LEFT, RIGHT, TOP, BOTTOM = 52, 424, 12, 256
_TICKS = 5
_PERCENT = 100
_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_WIDEST_GAP = 0.2


class Tick(NamedTuple):
    position: float
    label: str


class Mark(NamedTuple):
    x: float
    y: float
    tip: str
    whisker: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    series: Sequence[Sequence[Mark]]
    """One for each run, in the comparison's order."""
    joined: bool = False
    diagonal: bool = False


@dataclass(frozen=True)
class _Axis:
    start: float
    end: float
    most: float

    def at(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * value / self.most, 1)

    def ticks(self, factor: float) -> list[Tick]:
        values = (self.most * step / _TICKS for step in range(_TICKS + 1))
        return [Tick(self.at(value), f"{value * factor:,.10g}") for value in values]


def plots_of(runs: Sequence[Score]) -> list[Plot]:
    """Those that have something to show."""
    plots = (_measures(runs), _curves(runs), _calibration(runs), _cost(runs))
    return [plot for plot in plots if any(plot.series)]


def _measures(runs: Sequence[Score]) -> Plot:
    across = _Axis(LEFT, RIGHT, len(_MEASURES))
    up = _Axis(BOTTOM, TOP, _reach(runs, list(_MEASURES)))
    gap = min(_WIDEST_GAP, 0.8 / len(runs))
    return Plot(
        title="All comments, with 95% intervals",
        x_label="",
        y_label="Percent",
        x_ticks=[Tick(across.at(at + 0.5), name) for at, name in enumerate(_MEASURES.values())],
        y_ticks=up.ticks(_PERCENT),
        series=[
            [
                _measured(run, measure, across.at(at + 0.5 + offset), up)
                for at, measure in enumerate(_MEASURES)
                if run.overall.pull_requests
            ]
            for number, run in enumerate(runs)
            for offset in [gap * (number - (len(runs) - 1) / 2)]
        ],
    )


def _curves(runs: Sequence[Score]) -> Plot:
    recalls = [point.recall for run in runs for point in run.confidence.curve]
    across, up = _Axis(LEFT, RIGHT, _round_up(max(recalls, default=0))), _Axis(BOTTOM, TOP, 1)
    return Plot(
        title="As the confidence threshold falls",
        x_label="Recall",
        y_label="Precision",
        x_ticks=across.ticks(_PERCENT),
        y_ticks=up.ticks(_PERCENT),
        series=[
            [
                Mark(
                    across.at(point.recall),
                    up.at(point.precision),
                    f"{run.name}, at least {point.threshold:g}: precision "
                    f"{percent(point.precision)}, recall {percent(point.recall)}",
                )
                for point in run.confidence.curve
            ]
            for run in runs
        ],
        joined=True,
    )


def _calibration(runs: Sequence[Score]) -> Plot:
    across, up = _Axis(LEFT, RIGHT, 1), _Axis(BOTTOM, TOP, 1)
    return Plot(
        title="Confidence against precision",
        x_label="Stated confidence",
        y_label="Observed precision",
        x_ticks=across.ticks(_PERCENT),
        y_ticks=up.ticks(_PERCENT),
        series=[
            [
                Mark(
                    across.at(band.confidence),
                    up.at(band.precision),
                    f"{run.name}: {percent(band.precision)}% of {band.comments} matched",
                )
                for band in run.confidence.calibration
            ]
            for run in runs
        ],
        joined=True,
        diagonal=True,
    )


def _cost(runs: Sequence[Score]) -> Plot:
    tokens = [run.cost.median_tokens for run in runs if run.cost]
    across = _Axis(LEFT, RIGHT, _round_up(max(tokens, default=0)))
    up = _Axis(BOTTOM, TOP, _reach(runs, ["f1"]))
    return Plot(
        title="F1 against cost",
        x_label="Median tokens a pull request, in thousands",
        y_label="F1",
        x_ticks=across.ticks(0.001),
        y_ticks=up.ticks(_PERCENT),
        series=[
            [_measured(run, "f1", across.at(run.cost.median_tokens), up)] if run.cost else []
            for run in runs
        ],
    )


def _measured(run: Score, measure: str, x: float, up: _Axis) -> Mark:
    value, interval = getattr(run.overall, measure), run.overall.intervals.get(measure)
    whisker = (up.at(interval[0]), up.at(interval[1])) if interval else None
    return Mark(x, up.at(value), f"{run.name}: {_MEASURES[measure]} {percent(value)}", whisker)


def _reach(runs: Sequence[Score], measures: Sequence[str]) -> float:
    values = [
        value or 0.0
        for run in runs
        for measure in measures
        for value in (getattr(run.overall, measure), *run.overall.intervals.get(measure, ()))
    ]
    return _round_up(max(values))


def _round_up(value: float) -> float:
    """The next number that divides into round ticks."""
    if value <= 0:
        return 1.0
    magnitude: float = 10.0 ** math.floor(math.log10(value))
    return next(top for step in (1, 1.5, 2.5, 5, 7.5, 10) if (top := step * magnitude) >= value)
