"""Between records and the database: starts or resumes a run, and reads one back."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzers.render.json import report_from_json
from analyzers.report import Finding
from retrieval.errors import BadInput
from scoring.aacr.entrant import Effort, Entrant
from scoring.aacr.reading import records_from_json
from scoring.aacr.records import Address, Comment, Place, Record, address_in, record_to_json
from scoring.aacr.replay import Case
from storage import bench_runs
from storage.bench_runs import NewCase, Setup
from storage.database import Database
from storage.tables import ReviewRow

_NAMES_SHOWN = 10


class StoredRun(NamedTuple):
    dataset: list[Record]
    entrant: Entrant


def cases_to_review(
    database: Database, name: str, setup: Setup, records: Sequence[Record]
) -> list[Case]:
    """Adds the records to the run, and gives those whose review is not complete."""
    new = [
        NewCase(record.key, record_to_json(record), address.repository.lower(), address.number)
        for record in records
        for address in [_address(record)]
    ]
    pending = bench_runs.enrol(database, name, setup, new)
    return [
        Case(pending[record.key], _address(record), record.source_commit, record.target_commit)
        for record in records
        if record.key in pending
    ]


def load_run(database: Database, name: str) -> StoredRun:
    run = bench_runs.get_run(database, name)
    if run is None:
        names = [known.name for known in bench_runs.list_runs(database, limit=_NAMES_SHOWN)]
        remedy = f"The latest are: {', '.join(names)}." if names else "Make one with `bench run`."
        raise BadInput(f"There is no run named {name!r} in {database}. {remedy}")
    cases = bench_runs.cases_of(database, name, with_reports=True)
    dataset = records_from_json([case.record for case in cases], "references", f"run {name}")
    reviews = [(record, case.review) for record, case in zip(dataset, cases, strict=True)]
    entrant = Entrant(
        name=name,
        records=[_answer(record, review) for record, review in reviews],
        setup=bench_runs.setup_of(run)._asdict(),
        efforts={record.key: _effort(review) for record, review in reviews},
    )
    return StoredRun(dataset, entrant)


def _address(record: Record) -> Address:
    address = address_in(record.url)
    assert address is not None, "records for a replay are checked when they are read"
    return address


def _answer(record: Record, review: ReviewRow) -> Record:
    report = review.report if review.status != "failed" else None
    findings = report_from_json(report).findings if report else ()
    return Record(
        url=record.url, target_commit=record.target_commit, comments=tuple(map(_comment, findings))
    )


def _comment(finding: Finding) -> Comment:
    repeats_title = finding.explanation.startswith(finding.title.removesuffix("…"))
    title = "" if repeats_title else f"{finding.title.rstrip('.')}. "
    return Comment(
        note=title + finding.explanation,
        place=Place(
            path=finding.path,
            side=finding.side,
            from_line=finding.start_line,
            to_line=finding.end_line,
        ),
        category=finding.category,
        confidence=finding.confidence,
        placement=finding.placement,
    )


def _effort(review: ReviewRow) -> Effort:
    return Effort(
        bench_runs.status_of(review),
        review.input_tokens,
        review.output_tokens,
        bench_runs.seconds_of(review),
    )
