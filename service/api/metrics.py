"""The metrics. Their names and labels are public: docs/monitoring.md lists them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from analyzers.report import SEVERITIES
from analyzers.version import VERSION
from retrieval.cache.disk import Room
from service.api.traffic import DOORS
from storage.counters import BUCKETS, SUM, Counted, Counts, Timed
from storage.tables import STATUSES, UNFINISHED, Outcome, Service
from storage.totals import Totals

_ENDINGS = [status for status in STATUSES if status not in UNFINISHED]
_COUNTERS: dict[Counted, tuple[str, str, Iterable[str]]] = {
    "reviews": ("Reviews that have ended.", "status", _ENDINGS),
    "findings": ("Findings in the reviews that have ended.", "severity", SEVERITIES),
    "model_calls": ("Reviews' calls to the model.", "outcome", ("answered", "failed", "reused")),
    "model_tokens": ("Tokens of those calls.", "direction", ("input", "output")),
    "errands": ("Errands that have ended.", "status", ("done", "failed")),
    "deliveries": ("Webhook deliveries with a good signature.", "outcome", get_args(Outcome)),
}
_HISTOGRAMS: dict[Timed, str] = {
    "review_duration": "From the start of a complete or partial review to its end.",
    "model_call_duration": "Calls that went to the model, with their retries.",
}
# A series that begins at 1 shows no increase, so those that alerts watch begin at 0.
_WATCHED_STATUSES = (200, 401, 403, 413, 422, 429, 500, 503)


@dataclass(frozen=True, kw_only=True)
class Readings(Collector):
    totals: Totals | None
    """None while the database cannot be read. Its series are then absent, never zero."""
    broker_is_up: bool | None
    """None without a broker."""
    room: Room | None
    responses: Mapping[tuple[str, int], int]

    def collect(self) -> Iterator[Metric]:
        yield _gauge("build_info", "The release of this API process.", "version", {VERSION: 1})
        yield _single("database_up", "Whether the database can be read.", self.totals is not None)
        if self.broker_is_up is not None:
            yield _single("broker_up", "Whether Redis answers.", self.broker_is_up)
        yield self._responses()
        yield from self._disks()
        if self.totals is not None:
            yield from _state(self.totals)
            yield from _counters(self.totals.counts)
            yield from _histograms(self.totals.counts)

    def _responses(self) -> Metric:
        family = CounterMetricFamily(
            "revmend_http_responses", "Responses of this API process.", labels=["door", "code"]
        )
        watched = {(door, status): 0 for door in DOORS for status in _WATCHED_STATUSES}
        for (door, status), number in sorted({**watched, **self.responses}.items()):
            family.add_metric([door, str(status)], number)
        return family

    def _disks(self) -> Iterator[Metric]:
        runners = self.totals.runners if self.totals else []
        measured = [runner.room for runner in runners if runner.room]
        fullest = min(measured, key=lambda room: room.free_share, default=None)
        rooms = {role: room for role, room in (("api", self.room), ("worker", fullest)) if room}
        free = {role: room.free_bytes for role, room in rooms.items()}
        sizes = {role: room.disk_bytes for role, room in rooms.items()}
        yield _gauge("disk_free_bytes", "Room on the fullest disk of a role.", "role", free)
        yield _gauge("disk_size_bytes", "The size of that disk.", "role", sizes)


def _state(totals: Totals) -> Iterator[Metric]:
    reviews = _each(UNFINISHED, totals.reviews)
    paused = _each(get_args(Service), totals.paused)
    errands = _each(UNFINISHED, totals.errands)
    workers = {VERSION: 0, **Counter(runner.version for runner in totals.runners)}
    slots = sum(runner.slots for runner in totals.runners)
    yield _gauge("queue_reviews", "Reviews that are queued or running.", "status", reviews)
    yield _gauge("paused_reviews", "Reviews that wait out an outage.", "waits_for", paused)
    yield _gauge("queue_errands", "Errands that are queued or running.", "status", errands)
    yield _single("queue_wait_seconds", "The longest that a review is due.", totals.longest_wait)
    yield _gauge("workers", "Live processes that run reviews.", "version", workers)
    yield _single("worker_slots", "Reviews that they can run at once.", slots)


def _counters(counts: Counts) -> Iterator[Metric]:
    for name, (meaning, label, values) in _COUNTERS.items():
        family = CounterMetricFamily(f"revmend_{name}", meaning, labels=[label])
        for value, number in _each(values, counts.get(name, {})).items():
            family.add_metric([value], number)
        yield family


def _histograms(counts: Counts) -> Iterator[Metric]:
    for name, meaning in _HISTOGRAMS.items():
        stored = dict(counts.get(name, {}))
        seconds = stored.pop(SUM, 0) / 1000
        buckets = [
            (floatToGoString(bound), sum(n for at, n in stored.items() if float(at) <= bound))  # type: ignore[no-untyped-call]
            for bound in BUCKETS[name]
        ]
        yield HistogramMetricFamily(f"revmend_{name}_seconds", meaning, buckets, seconds)


def _each(values: Iterable[str], numbers: Mapping[str, float]) -> dict[str, float]:
    return {value: numbers.get(value, 0) for value in values}


def _single(name: str, meaning: str, number: float) -> Metric:
    return GaugeMetricFamily(f"revmend_{name}", meaning, number)


def _gauge(name: str, meaning: str, label: str, numbers: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"revmend_{name}", meaning, labels=[label])
    for value, number in numbers.items():
        family.add_metric([value], number)
    return family
