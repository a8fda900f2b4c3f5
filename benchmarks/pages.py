"""Measures how long the dashboard's heaviest pages take, on made-up data of a large installation.

    python benchmarks/pages.py [--database-url URL] [--reviews N]

It fills an empty database (a temporary SQLite file by default), starts the service and asks for
each page over HTTP. The exit code is 1 if a page's median is over a second.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import func, insert, select, text

from analyzers.report import Evidence, FileOutcome, Finding, Report
from retrieval.change.from_diff import change_from_diff
from service.processes.api import running_service
from service.settings import Settings
from storage.dashboard.diffs import save_diff
from storage.database import Database
from storage.feedback_tables import VerdictRow
from storage.leases import claim_next
from storage.results import save_report
from storage.reviews import NewReview, submit
from storage.schema import upgrade
from storage.tables import FindingRow, ReviewRow

TARGET_SECONDS = 1
FILES, LINES_A_FILE, FINDINGS = 300, 60, 60
REPOSITORIES, DAYS = 200, 360
_REPEATS = 5
_BATCH = 5000
_TOKEN = "a-token-for-the-benchmark"
_KINDS = ("addressed", "addressed", "fix_applied", "dismissed", "ignored", "useful", "wrong")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database-url", help="of an empty database")
    parser.add_argument("--reviews", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="revmend-pages-") as folder:
        url = arguments.database_url or f"sqlite:///{folder}/revmend.db"
        with Database(url) as database:
            upgrade(database)
            with database.reading() as session:
                if session.scalar(select(func.count(ReviewRow.id))):
                    parser.error("The database holds reviews. Give an empty one.")
            middle = _fill(database, arguments.reviews)
            large = _add_large_review(database)
        # Otherwise the service would delete most of the year's content while it is measured.
        settings = Settings(
            data_dir=Path(folder), database_url=url, api_token=_TOKEN, retention_days=None
        )
        with running_service(settings) as service:
            medians = _measure(service.url, _pages(middle, large))
    return int(max(medians) > TARGET_SECONDS)


def _pages(middle: str, large: str) -> dict[str, str]:
    return {
        f"Review of {FILES} files": f"/ui/reviews/{large}",
        "Its list of files": f"/ui/reviews/{large}/files",
        "List": "/ui/reviews",
        "List, halfway down": f"/ui/reviews?before={middle}",
        "List, by repository and status": "/ui/reviews?repository=acme/app-7&status=failed",
        "List, by a severity that none has": "/ui/reviews?severity=critical",
        "Quality, 30 days": "/ui/quality",
        "Quality, 52 weeks": "/ui/quality?period=52w",
        "Quality, 52 weeks of one model": "/ui/quality?period=52w&model=large",
        "Merged unresolved": "/ui/quality/unresolved",
        "Operations": "/ui/operations",
    }


def _measure(url: str, pages: dict[str, str]) -> list[float]:
    medians = []
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        csrf_token = re.findall('name="csrf_token" value="([^"]*)"', client.get("/").text)[0]
        client.post("/ui/sign-in", data={"token": _TOKEN, "csrf_token": csrf_token})
        print(f"Load average: {os.getloadavg()[0]:.1f}. The CPU time is this process's alone.")
        print(f"{'Page':36} {'first':>8} {'median':>8} {'mean CPU':>9}")
        for name, path in pages.items():
            started = time.process_time()
            first, *later = (
                _timed(lambda path=path: client.get(path).raise_for_status())
                for _ in range(_REPEATS + 1)
            )
            medians.append(statistics.median(later))
            computed = (time.process_time() - started) / (_REPEATS + 1)
            print(f"{name:36} {first:7.2f}s {medians[-1]:7.2f}s {computed:8.2f}s")
        if program := shutil.which("chromium"):
            _measure_in_chromium(program, client, dict(islice(pages.items(), 3)))
    return medians


def _measure_in_chromium(program: str, client: httpx.Client, pages: dict[str, str]) -> None:
    from playwright.sync_api import sync_playwright

    url = str(client.base_url)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page(base_url=url)
        cookies = client.cookies.items()
        tab.context.add_cookies([{"name": name, "value": v, "url": url} for name, v in cookies])

        def show(path: str) -> None:
            tab.goto(path)
            tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

        for name, path in pages.items():
            first, *later = (_timed(lambda path=path: show(path)) for _ in range(_REPEATS + 1))
            print(f"{name + ', in Chromium':36} {first:7.2f}s {statistics.median(later):7.2f}s")


def _timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _fill(database: Database, count: int) -> str:
    """Each review gets three findings and one verdict. Gives the id of the one in the middle."""
    chance, middle = random.Random(0), ""
    for start in range(0, count, _BATCH):
        numbers = range(start, min(start + _BATCH, count))
        reviews = [_review(chance, number, count) for number in numbers]
        findings = [finding for review in reviews for finding in _findings(chance, review)]
        with database.writing() as session:
            session.execute(insert(ReviewRow.__table__), reviews)
            session.execute(insert(FindingRow.__table__), findings)
            session.execute(
                insert(VerdictRow.__table__), [_verdict(chance, review) for review in reviews]
            )
        middle = reviews[0]["id"] if start <= count / 2 else middle
    if not database.is_sqlite:
        # As Postgres would by itself, in the year that this stands for.
        with database.reading() as session:
            connection = session.connection(execution_options={"isolation_level": "AUTOCOMMIT"})
            for statement in ("SET statement_timeout = 0", "VACUUM ANALYZE"):
                connection.execute(text(statement))
    return middle


def _review(chance: random.Random, number: int, count: int) -> dict[str, Any]:
    created_at = datetime.now(UTC) - timedelta(days=DAYS * (1 - number / count), hours=1)
    return {
        "id": str(uuid.UUID(int=chance.getrandbits(128))),
        "status": chance.choices(("complete", "partial", "failed", "superseded"), (90, 2, 2, 6))[0],
        "repository": f"acme/app-{chance.randrange(REPOSITORIES)}",
        "pull_number": number + 1,
        "title": f"Change number {number}",
        "model": chance.choice(("small", "large")),
        "input_tokens": chance.randrange(50_000),
        "output_tokens": chance.randrange(3000),
        "created_at": created_at,
        "due_at": created_at,
        "finished_at": created_at + timedelta(seconds=chance.uniform(5, 300)),
        "profile": "balanced",
        "strategy": "graph",
        "request": {},
        # A row is as wide as a real one.
        "report": {"summary": "x" * 3000},
    }


def _findings(chance: random.Random, review: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for number in range(3):
        yield {
            "review_id": review["id"],
            "fingerprint": f"{review['id'][:15]}{number}",
            "severity": chance.choice(("high", "medium", "low")),
            "path": "app.py",
            "start_line": 1,
            "end_line": 1,
            "side": "right",
            "category": "defect",
            "confidence": 0.8,
            "rule": "rule",
            "source": "model",
            "placement": "inline",
            "title": "A flaw",
            "explanation": "x" * 300,
            "evidence": [],
        }


def _verdict(chance: random.Random, review: dict[str, Any]) -> dict[str, Any]:
    return {
        "review_id": review["id"],
        "fingerprint": f"{review['id'][:15]}0",
        "created_at": review["finished_at"],
        "rule": f"rule-{chance.randrange(30)}",
        "kind": chance.choice(_KINDS),
        **{name: review[name] for name in ("repository", "pull_number", "model")},
        "category": "defect",
        "source": "push",
        "counted": True,
        "waives": False,
    }


def _add_large_review(database: Database) -> str:
    """Its lines are revmend's own source."""
    sources = sorted((Path(__file__).parents[1] / "analyzers").rglob("*.py"))
    lines = cycle([line for source in sources for line in source.read_text().splitlines()])
    paths = [f"src/module_{number}.py" for number in range(FILES)]
    diff = "".join(
        f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{LINES_A_FILE} @@\n"
        + "".join(f"+{line}\n" for line in islice(lines, LINES_A_FILE))
        for path in paths
    )
    report = Report(
        status="complete",
        base=None,
        head=None,
        summary="",
        version="",
        files=tuple(FileOutcome(path=path, status="reviewed") for path in paths),
        findings=tuple(map(_finding_in, paths[:: FILES // FINDINGS])),
    )
    submit(database, NewReview(request={}, profile="balanced", strategy="graph"))
    lease = claim_next(database, "benchmark", timedelta(minutes=10))
    assert lease is not None
    save_diff(lease, change_from_diff(diff.encode(), None), report)
    save_report(lease, report)
    lease.finish("complete")
    return lease.review_id


def _finding_in(path: str) -> Finding:
    step = Evidence(path=path, start_line=5, end_line=5, note="It starts `here`.", code="x = y")
    return Finding(
        fingerprint=path,
        path=path,
        start_line=20,
        end_line=22,
        category="defect",
        severity="high",
        confidence=0.9,
        rule="model-defect",
        source="model",
        title="A flaw",
        explanation="The last item of `items` is left out. " * 8,
        evidence=(step,) * 3,
    )


if __name__ == "__main__":
    sys.exit(main())
