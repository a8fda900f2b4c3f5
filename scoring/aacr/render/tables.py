"""Scores and comparisons as tables of text cells, which the terminal and the page both show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analyzers.render.counts import counted
from scoring.aacr.comparison import Comparison
from scoring.aacr.confidence import Confidence, Point
from scoring.aacr.figures import Difference, Figures
from scoring.aacr.judges.agreement import Agreement
from scoring.aacr.score import Score

ABSENT = "-"
_MAIN = ("precision", "recall", "f1")
_MAIN_HEADS = ["Precision", "Recall", "F1"]
_MOST_CURVE_ROWS = 20


class Table(NamedTuple):
    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """The rest hold numbers."""


def introduction(score: Score) -> str:
    overall = score.overall
    return (
        f"{counted(overall.pull_requests, 'pull request')}, "
        f"{counted(overall.references, 'reference')}. Judge: {score.judge}. "
        "Figures are percentages; brackets hold 95% bootstrap intervals over pull requests."
    )


def score_tables(score: Score) -> list[Table]:
    placements = {"all": score.overall, **score.by_placement}
    return [
        _figures("Score", "Placement", placements, score.rejected_references is not None),
        _line_level("Placement", placements),
        _languages(score),
        _categories(score),
        _contexts(score),
        _calibration(score.confidence),
        _curve(score.confidence),
        _costs([score]),
        _setups([score]),
    ]


def comparison_tables(comparison: Comparison) -> list[Table]:
    runs = comparison.runs
    with_rejected = runs[0].rejected_references is not None
    overall = {run.name: run.overall for run in runs}
    inline = {run.name: run.by_placement["inline"] for run in runs}
    return [
        _figures("All comments", "Run", overall, with_rejected),
        _figures("Inline comments", "Run", inline, with_rejected),
        _differences(comparison),
        _costs(runs),
        _line_level("Run", overall),
        _across("F1 by language", runs, "by_language", "f1"),
        _across("Recall by category", runs, "by_category", "recall"),
        _across("Recall by context level", runs, "by_context", "recall"),
        _setups(runs),
    ]


def agreement_table(agreement: Agreement) -> Table:
    counts = (
        agreement.pairs,
        agreement.both_same,
        agreement.only_model_same,
        agreement.only_offline_same,
    )
    kappa = ABSENT if agreement.kappa is None else f"{agreement.kappa:.2f}"
    return Table(
        "The offline judge against the model judge",
        ["Pairs", "Same for both", "Model only", "Offline only", "Agreement", "Kappa"],
        [[*map(str, counts), percent(agreement.agreement), kappa]],
        text_columns=0,
    )


def remarks(scores: Sequence[Score]) -> list[str]:
    lines = [
        f"{score.name}: {remark}" if len(scores) > 1 else remark
        for score in scores
        for remark in (*_suggestion(score.confidence), *score.notes)
    ]
    return lines + [
        f"Judge error on {error.url} ({counted(error.pairs, 'pair')}): {error.cause}"
        for error in scores[0].judge_errors
    ]


def percent(fraction: float | None) -> str:
    return ABSENT if fraction is None else f"{100 * fraction:.1f}"


def _suggestion(confidence: Confidence) -> list[str]:
    point, target = confidence.suggested, percent(confidence.target_precision)
    if point is not None:
        return [
            f"Suggested inline threshold: {point.threshold:g}, for precision "
            f"{percent(point.precision)} and recall {percent(point.recall)} (target: {target})."
        ]
    if confidence.curve:
        return [f"No inline threshold reaches precision {target} with enough comments to tell."]
    return []


def _with_interval(figures: Figures, measure: str) -> str:
    value = percent(getattr(figures, measure))
    if measure not in figures.intervals:
        return value
    low, high = figures.intervals[measure]
    return f"{value} [{100 * low:.0f}, {100 * high:.0f}]"


def _figures(title: str, first: str, named: Mapping[str, Figures], with_rejected: bool) -> Table:
    heads = [first, "Comments", "Matches", *_MAIN_HEADS, "Noise"]
    rows = [
        [
            name,
            str(figures.comments),
            str(figures.matches),
            *(_with_interval(figures, measure) for measure in _MAIN),
            percent(figures.noise),
            *([str(figures.rejected_hits)] if with_rejected else []),
        ]
        for name, figures in named.items()
    ]
    return Table(title, [*heads, "Rejected"] if with_rejected else heads, rows)


def _line_level(first: str, named: Mapping[str, Figures]) -> Table:
    rows = [
        [name, *(_with_interval(figures, f"line_{measure}") for measure in _MAIN)]
        for name, figures in named.items()
    ]
    return Table("Line level, without the judge", [first, *_MAIN_HEADS], rows)


def _languages(score: Score) -> Table:
    rows = [
        [
            language,
            *map(str, (figures.pull_requests, figures.references, figures.comments)),
            *(percent(getattr(figures, measure)) for measure in _MAIN),
        ]
        for language, figures in score.by_language.items()
    ]
    heads = ["Language", "Pull requests", "References", "Comments", *_MAIN_HEADS]
    return Table("By language", heads, rows)


def _categories(score: Score) -> Table:
    rows = [
        [name, str(one.references), percent(one.recall), str(one.comments), percent(one.precision)]
        for name, one in score.by_category.items()
    ]
    return Table("By category", ["Category", "References", "Recall", "Comments", "Precision"], rows)


def _contexts(score: Score) -> Table:
    rows = [
        [name, str(found.references), percent(found.recall)]
        for name, found in score.by_context.items()
    ]
    return Table("By context level", ["Level", "References", "Recall"], rows)


def _calibration(confidence: Confidence) -> Table:
    rows = [
        [
            f"{band.lowest:.1f} to {band.highest:.1f}",
            str(band.comments),
            percent(band.confidence),
            percent(band.precision),
        ]
        for band in confidence.calibration
    ]
    heads = ["Confidence", "Comments", "Stated", "Observed"]
    return Table("Confidence against precision", heads, rows)


def _curve(confidence: Confidence) -> Table:
    rows = [
        [
            f"{point.threshold:g}",
            str(point.comments),
            *(percent(getattr(point, measure)) for measure in _MAIN),
        ]
        for point in _thinned(confidence.curve)
    ]
    return Table("By confidence threshold", ["At least", "Comments", *_MAIN_HEADS], rows)


def _thinned(curve: Sequence[Point]) -> Sequence[Point]:
    if len(curve) <= _MOST_CURVE_ROWS:
        return curve
    step = (len(curve) - 1) / (_MOST_CURVE_ROWS - 1)
    return [curve[round(row * step)] for row in range(_MOST_CURVE_ROWS)]


def _differences(comparison: Comparison) -> Table:
    rows = [
        [contrast.name, part, *(_difference(measures.get(measure)) for measure in _MAIN)]
        for contrast in comparison.differences
        for part, measures in (("all", contrast.overall), ("inline", contrast.inline))
    ]
    title = f"Paired difference from {comparison.baseline} (* where the interval leaves out zero)"
    return Table(title, ["Run", "Comments", *_MAIN_HEADS], rows, text_columns=2)


def _difference(difference: Difference | None) -> str:
    if difference is None:
        return ABSENT
    value = f"{'* ' if difference.is_clear else ''}{100 * difference.difference:+.1f}"
    if difference.interval is None:
        return value
    low, high = difference.interval
    return f"{value} [{100 * low:+.1f}, {100 * high:+.1f}]"


def _costs(scores: Sequence[Score]) -> Table:
    rows = [
        [
            score.name,
            f"{cost.input_tokens:,}",
            f"{cost.output_tokens:,}",
            f"{cost.median_tokens:,.0f}",
            f"{cost.median_seconds:,.1f}",
        ]
        for score in scores
        if (cost := score.cost)
    ]
    heads = ["Run", "Tokens in", "Tokens out", "Median tokens", "Median seconds"]
    return Table("Cost", heads, rows)


def _setups(scores: Sequence[Score]) -> Table:
    fields = ("reviewer", "model", "prompt_version", "profile", "strategy")
    rows = [
        [score.name, *(score.setup[field] or ABSENT for field in fields)]
        for score in scores
        if score.setup
    ]
    heads = ["Run", "Reviewer", "Model", "Prompts", "Profile", "Strategy"]
    return Table("Set-up", heads, rows, text_columns=len(heads))


def _across(title: str, runs: Sequence[Score], breakdown: str, measure: str) -> Table:
    groups = [getattr(run, breakdown) for run in runs]
    rows = [
        [name, str(first.references), *(percent(getattr(one[name], measure)) for one in groups)]
        for name, first in groups[0].items()
        if first.references
    ]
    return Table(title, ["", "References", *(run.name for run in runs)], rows)
