"""What stated confidence is worth, and the threshold from which comments deserve to be inline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from scoring.aacr.figures import share
from scoring.aacr.records import Comment

_BANDS = 10
# The precision of fewer comments than this is luck.
_LEAST_COMMENTS = 10


@dataclass(frozen=True, kw_only=True)
class Band:
    lowest: float
    highest: float
    comments: int
    confidence: float
    """The mean that was stated."""
    precision: float


@dataclass(frozen=True, kw_only=True)
class Point:
    """The score of the comments whose confidence is at least the threshold."""

    threshold: float
    comments: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, kw_only=True)
class Confidence:
    calibration: list[Band]
    curve: list[Point]
    """The highest threshold first."""
    target_precision: float
    suggested: Point | None
    """The most recall that reaches the target, at the highest threshold that gives it."""


def study_confidence(
    outcomes: Sequence[tuple[Comment, bool]], references: int, target_precision: float
) -> Confidence:
    stated = sorted(
        (comment.confidence, matched)
        for comment, matched in outcomes
        if comment.confidence is not None
    )
    curve = _curve(stated[::-1], references)
    good = [
        point
        for point in curve
        if point.precision >= target_precision and point.comments >= _LEAST_COMMENTS
    ]
    return Confidence(
        calibration=_calibration(stated),
        curve=curve,
        target_precision=target_precision,
        suggested=max(good, key=lambda point: point.recall, default=None),
    )


def _curve(descending: Sequence[tuple[float, bool]], references: int) -> list[Point]:
    points = []
    comments = matches = 0
    for threshold, group in groupby(descending, key=lambda outcome: outcome[0]):
        for _, matched in group:
            comments, matches = comments + 1, matches + matched
        points.append(
            Point(
                threshold=threshold,
                comments=comments,
                precision=share(matches, comments),
                recall=share(matches, references),
                f1=share(2 * matches, comments + references),
            )
        )
    return points


def _calibration(ascending: Sequence[tuple[float, bool]]) -> list[Band]:
    bands = []
    for number, group in groupby(ascending, key=lambda outcome: _band_of(outcome[0])):
        confidences, matched = zip(*group, strict=True)
        bands.append(
            Band(
                lowest=number / _BANDS,
                highest=(number + 1) / _BANDS,
                comments=len(matched),
                confidence=fmean(confidences),
                precision=fmean(matched),
            )
        )
    return bands


def _band_of(confidence: float) -> int:
    return min(int(confidence * _BANDS), _BANDS - 1)
