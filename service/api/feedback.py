"""The routes for verdicts, their rates, learnings and the audit log."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from scoring.feedback.rates import feedback_of
from service.api.backend import Backend, TheBackend
from service.api.bodies import read_body
from service.api.errors import documented
from service.api.feedback_replies import AuditPage, FeedbackRates, LearningPage, VerdictPage
from service.api.forms import read_verdict_form
from service.api.judging import forget_learning, record_opinion
from service.api.token import TOKEN_REFUSALS, TheCaller, require_submitter, require_token
from storage.feedback_tables import AuditRow, LearningRow, VerdictRow
from storage.paging import Row, list_rows
from storage.verdicts import tallies
from workers.jobs.request import repository_name

VERDICT_PATH = "/reviews/{id}/findings/{fingerprint}/verdict"
_ID_LIMIT = 2**63

router = APIRouter(
    dependencies=[Depends(require_token)],
    responses=documented(
        {
            **TOKEN_REFUSALS,
            422: "A parameter or field is not valid.",
            503: "The database is unavailable. Try again.",
        }
    ),
)

Repository = Annotated[str | None, Query(description="`owner/name`, a URL or a folder.")]


class _Listing:
    """The parameters that the three lists share."""

    def __init__(
        self,
        request: Request,
        backend: TheBackend,
        caller: TheCaller,
        repository: Repository = None,
        pull_number: Annotated[int | None, Query(ge=1, lt=_ID_LIMIT)] = None,
        limit: Annotated[int, Query(ge=1, le=200, description="Items on a page.")] = 50,
        before: Annotated[
            int | None, Query(ge=1, lt=_ID_LIMIT, description="Set by `next`.")
        ] = None,
    ) -> None:
        self._caller = caller
        self._url = request.url
        self._database = backend.database
        self._repository = _named(backend, repository)
        self._pull_number = pull_number
        self._limit = limit
        self._before = before

    def page(self, table: type[Row]) -> tuple[Sequence[Row], str | None]:
        """The rows, and the address of the next page."""
        rows = list_rows(
            self._database,
            table,
            scope=self._caller.scope,
            with_unowned=table is not AuditRow or self._caller.is_operator,
            limit=self._limit + 1,
            repository=self._repository,
            pull_number=self._pull_number,
            before=self._before,
        )
        if len(rows) <= self._limit:
            return rows, None
        following = self._url.include_query_params(before=rows[-2].id)
        return rows[:-1], f"{following.path}?{following.query}"


Listing = Annotated[_Listing, Depends()]


@router.put(
    VERDICT_PATH,
    dependencies=[Depends(require_submitter)],
    status_code=204,
    response_description="It is stored.",
    responses=documented(
        {
            403: "The token may only read.",
            404: "No live review with this id has such a finding.",
            410: "The review's content has expired.",
        }
    ),
)
async def give_verdict(
    request: Request, backend: TheBackend, caller: TheCaller, id: str, fingerprint: str
) -> None:
    """Says whether a finding is useful or wrong. It dismisses nothing."""
    # FastAPI would read a declared body before the token is checked.
    form = read_verdict_form(await read_body(request))
    await run_in_threadpool(record_opinion, backend, caller, id, fingerprint, form)


@router.get("/verdicts", response_model=VerdictPage, response_description="One page.")
def list_verdicts(listing: Listing) -> Response:
    """Lists what became of findings and what people thought of them, the newest first."""
    rows, following = listing.page(VerdictRow)
    return VerdictPage.model_validate({"verdicts": rows, "next": following}).response()


@router.get("/feedback", response_model=FeedbackRates, response_description="The rates.")
def get_feedback(
    backend: TheBackend,
    caller: TheCaller,
    repository: Repository = None,
    since: Annotated[
        date | None, Query(description="Counts the verdicts from this day on, in UTC.")
    ] = None,
) -> Response:
    """Gives how often findings were addressed, dismissed or ignored."""
    start = datetime.combine(since, time(), UTC) if since else None
    counted = tallies(backend.database, caller.scope, _named(backend, repository), start)
    return FeedbackRates.model_validate(feedback_of(counted)).response()


@router.get("/learnings", response_model=LearningPage, response_description="One page.")
def list_learnings(listing: Listing) -> Response:
    """Lists the reasons for which maintainers dismissed findings, the newest first."""
    rows, following = listing.page(LearningRow)
    return LearningPage.model_validate({"learnings": rows, "next": following}).response()


@router.delete(
    "/learnings/{id}",
    status_code=204,
    response_description="No later review is told of it.",
    responses=documented({403: "The token is not an admin's.", 404: "There is no such learning."}),
)
def delete_learning(
    backend: TheBackend, caller: TheCaller, id: Annotated[int, Path(ge=1, lt=_ID_LIMIT)]
) -> None:
    """Deletes a learning. The finding that it came from stays dismissed."""
    forget_learning(backend, caller, id)


@router.get("/audit", response_model=AuditPage, response_description="One page.")
def list_audit_entries(listing: Listing) -> Response:
    """Lists who waived, dismissed, paused, deleted or granted what, the newest first."""
    rows, following = listing.page(AuditRow)
    return AuditPage.model_validate({"entries": rows, "next": following}).response()


def _named(backend: Backend, repository: str | None) -> str | None:
    return repository_name(repository, backend.jobs.github) if repository else None
