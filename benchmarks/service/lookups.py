"""How long lists and look-ups take among many stored reviews, on Postgres and on SQLite."""

import itertools
import random
import statistics
import time
import uuid
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import insert, select, text

from benchmarks.measuring import verdict
from benchmarks.service import cluster
from benchmarks.service.outside import outside
from benchmarks.service.workload import make_orders
from storage.database import Database
from storage.tables import FindingRow, ReviewRow
from tests.support.service import Api

_REPOSITORIES = 200
_BATCH = 2000
_REPEATS = 40
_TARGET_SECONDS = 0.1
_STATUS_WEIGHTS = {"complete": 900, "superseded": 70, "partial": 29, "failed": 1}


def run(folder: Path, short: bool, seed: int) -> bool:
    count = 2000 if short else 100_000
    with outside(folder, seed) as world:
        (order,) = make_orders(world.github, 1, seed)
        assert order.pull
        verdicts = []
        for name, started in (
            ("Postgres", cluster.distributed(folder, 1, world.settings())),
            ("SQLite", cluster.embedded(folder, folder / "embedded", world.settings())),
        ):
            with started as service, service.client() as api:
                api.finished(api.deliver(order.pull.delivery("opened")))
                ids = _multiply(service.database, count, random.Random(seed))
                print(f"{name}, {count:,} reviews:")
                verdicts += _measure(api, ids, random.Random(seed))
    return all(verdicts)


def _multiply(database: Database, count: int, chance: random.Random) -> list[str]:
    """Copies the one real review, with its report and findings, back over ten days."""
    with database.reading() as session:
        review = session.execute(select(ReviewRow.__table__)).mappings().one()
        findings = session.execute(select(FindingRow.__table__)).mappings().all()
    findings = [{name: it for name, it in each.items() if name != "id"} for each in findings]
    ids = [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(count)]
    for start in range(0, count, _BATCH):
        batch = list(itertools.islice(enumerate(ids), start, start + _BATCH))
        copies = [_copy(review, id, number, 1 - number / count, chance) for number, id in batch]
        with database.writing() as session:
            session.execute(insert(ReviewRow.__table__), copies)
            rows = [{**each, "review_id": id} for _, id in batch for each in findings]
            session.execute(insert(FindingRow.__table__), rows)
    if not database.is_sqlite:
        # As autovacuum would have, over ten days.
        with database.writing() as session:
            session.execute(text("ANALYZE"))
    return ids


def _copy(review: Any, id: str, number: int, age: float, chance: random.Random) -> dict[str, Any]:
    at = review["created_at"] - timedelta(days=10 * age)
    return {
        **review,
        **dict.fromkeys(("created_at", "due_at", "started_at", "claimed_at", "finished_at"), at),
        "id": id,
        "status": chance.choices(list(_STATUS_WEIGHTS), list(_STATUS_WEIGHTS.values()))[0],
        "repository": _repository(chance),
        "pull_number": number + 2,
    }


def _repository(chance: random.Random) -> str:
    """A few are far busier than the rest."""
    return f"team/shop{int(_REPOSITORIES * chance.random() ** 3)}"


def _measure(api: Api, ids: Sequence[str], chance: random.Random) -> list[bool]:
    requests = {
        "a review": lambda: f"/reviews/{chance.choice(ids)}",
        "the newest": lambda: "/reviews",
        "a later page": lambda: f"/reviews?before={chance.choice(ids)}",
        "by repository": lambda: f"/reviews?repository={_repository(chance)}",
        "by a rare status": lambda: "/reviews?status=failed",
        "by both": lambda: f"/reviews?status=partial&repository={_repository(chance)}",
    }
    verdicts = []
    for name, address in requests.items():
        times = [_seconds(api, address()) for _ in range(_REPEATS + 1)][1:]
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        figures = f"median {median * 1000:.0f} ms, 95% {high * 1000:.0f} ms"
        verdicts.append(verdict(f"{name} within 100 ms: {figures}", high <= _TARGET_SECONDS))
    print(f"        /metrics: {_seconds(api, '/metrics') * 1000:.0f} ms")
    return verdicts


def _seconds(api: Api, address: str) -> float:
    started = time.perf_counter()
    api.get(address).raise_for_status()
    return time.perf_counter() - started
