"""What is scored: the comments of a stored run or of any tool, and what they cost."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.aacr.records import Record


class Effort(NamedTuple):
    """How one review of a stored run went."""

    status: str
    input_tokens: int
    output_tokens: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Entrant:
    name: str
    records: Sequence[Record]
    setup: Mapping[str, str | None] | None = None
    """A stored run's model, prompt version, strategy, profile and release."""
    efforts: Mapping[str, Effort] = field(default_factory=dict)
    """By record key. A file of comments has none."""


@dataclass(frozen=True, kw_only=True)
class Cost:
    input_tokens: int
    output_tokens: int
    median_tokens: float
    """In and out, cached or not, for one pull request."""
    median_seconds: float


def cost_of(efforts: Sequence[Effort]) -> Cost | None:
    """The medians leave out reviews that gave nothing, which would make a broken run cheap."""
    if not efforts:
        return None
    ended = [effort for effort in efforts if effort.status in ("complete", "partial")] or efforts
    return Cost(
        input_tokens=sum(effort.input_tokens for effort in efforts),
        output_tokens=sum(effort.output_tokens for effort in efforts),
        median_tokens=statistics.median(one.input_tokens + one.output_tokens for one in ended),
        median_seconds=round(statistics.median(effort.seconds for effort in ended), 1),
    )
