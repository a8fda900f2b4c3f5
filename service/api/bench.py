"""The routes that read benchmark runs and their scores."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Response

from service.api.backend import TheBackend
from service.api.errors import documented
from service.api.replies import Reply
from service.api.token import TOKEN_REFUSALS, require_unlimited
from storage import bench_runs
from storage.bench_tables import BenchCaseRow, BenchRunRow, BenchScoreRow

router = APIRouter(
    dependencies=[Depends(require_unlimited)],
    responses=documented(
        {
            **TOKEN_REFUSALS,
            403: "The token is limited to some repositories.",
            422: "A parameter is not valid.",
            503: "The database is unavailable. Try again.",
        }
    ),
)


class BenchRunSummary(Reply):
    """A benchmark run: its set-up, how far it has got, and its main figures."""

    name: str
    created_at: datetime
    version: str
    """The release that began it."""
    reviewer: str
    """`pipeline` or `bare prompt`."""
    model: str | None
    prompt_version: str | None
    profile: str | None
    strategy: str | None
    statuses: dict[str, int]
    """How many of its reviews are `complete`, `partial`, `failed` or `unfinished`."""
    input_tokens: int
    output_tokens: int
    overall: dict[str, dict[str, Any]]
    """By judge, the `overall` part of each stored score."""


class BenchReview(Reply):
    """The review of one record of the dataset."""

    id: str
    """For `GET /reviews/{id}`."""
    url: str
    target_commit: str
    status: str
    error: str | None
    input_tokens: int
    output_tokens: int
    seconds: float


class BenchRun(BenchRunSummary):
    """A benchmark run, with its reviews and its whole scores."""

    reviews: list[BenchReview]
    scores: dict[str, dict[str, Any]]
    """By judge, as `revmend bench score --format json` printed it."""


class BenchRunPage(Reply):
    runs: list[BenchRunSummary]
    """The newest first."""
    next: str | None
    """The address of the next page, if there is one."""


@router.get("/bench/runs", response_model=BenchRunPage, response_description="One page.")
def list_bench_runs(
    backend: TheBackend,
    limit: Annotated[int, Query(ge=1, le=100, description="Runs on a page.")] = 20,
    offset: Annotated[int, Query(ge=0, lt=2**31, description="Set by `next`.")] = 0,
) -> Response:
    """Lists benchmark runs, the newest first."""
    database = backend.database
    runs = bench_runs.list_runs(database, limit=limit + 1, offset=offset)
    summaries = [
        _summary(
            run,
            bench_runs.cases_of(database, run.name, with_reports=False),
            bench_runs.scores_of(database, run.name),
        )
        for run in runs[:limit]
    ]
    next_page = f"/bench/runs?limit={limit}&offset={offset + limit}" if len(runs) > limit else None
    return BenchRunPage(runs=summaries, next=next_page).response()


@router.get(
    "/bench/runs/{name}",
    response_model=BenchRun,
    response_description="The run.",
    responses=documented({404: "There is no such run."}),
)
def get_bench_run(backend: TheBackend, name: str) -> Response:
    """Gives a benchmark run's reviews, and the scores that `revmend bench score` stored."""
    run = bench_runs.get_run(backend.database, name)
    if run is None:
        raise HTTPException(404, "There is no run with this name. GET /bench/runs lists them.")
    cases = bench_runs.cases_of(backend.database, name, with_reports=False)
    scores = bench_runs.scores_of(backend.database, name)
    return BenchRun(
        **_summary(run, cases, scores).model_dump(),
        reviews=list(map(_review, cases)),
        scores={row.judge: row.score for row in scores},
    ).response()


def _summary(
    run: BenchRunRow, cases: Sequence[BenchCaseRow], scores: Sequence[BenchScoreRow]
) -> BenchRunSummary:
    return BenchRunSummary(
        name=run.name,
        created_at=run.created_at,
        version=run.version,
        **bench_runs.setup_of(run)._asdict(),
        statuses=Counter(bench_runs.status_of(case.review) for case in cases),
        input_tokens=sum(case.review.input_tokens for case in cases),
        output_tokens=sum(case.review.output_tokens for case in cases),
        overall={row.judge: row.score["overall"] for row in scores},
    )


def _review(case: BenchCaseRow) -> BenchReview:
    review = case.review
    return BenchReview(
        id=review.id,
        url=case.record["githubPrUrl"],
        target_commit=case.record["target_commit"],
        status=bench_runs.status_of(review),
        error=review.error,
        input_tokens=review.input_tokens,
        output_tokens=review.output_tokens,
        seconds=bench_runs.seconds_of(review),
    )
