"""The route that deletes a repository's data."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response

from service.api.backend import TheBackend
from service.api.errors import documented
from service.api.replies import Purged
from service.api.token import TOKEN_REFUSALS, TheCaller
from workers.jobs.request import repository_name
from workers.retention.purging import UnknownRepository, purge_repository, require_known

router = APIRouter()

Repository = Annotated[str, Path(description="`owner/name`, or a URL or folder, percent-encoded.")]


@router.delete(
    "/repositories/{repository:path}",
    response_model=Purged,
    response_description="It is gone from the database. Each worker clears its cache in seconds.",
    responses={
        202: {"model": Purged, "description": "All work on it has stopped. Workers do the rest."},
        **documented(
            {
                **TOKEN_REFUSALS,
                403: "The token is no admin's, or is limited to other repositories.",
                404: "Nothing was ever stored of it.",
                422: "The name is not valid.",
                503: "The database is unavailable. Try again.",
            }
        ),
    },
)
def purge(backend: TheBackend, caller: TheCaller, repository: Repository) -> Response:
    """Stops all work on a repository, and deletes all that is stored of it. Safe to repeat."""
    name = repository_name(repository, backend.jobs.github)
    if caller.role != "admin" or not caller.scope.includes(name):
        raise HTTPException(403, "Purging needs a token with the role admin for this repository.")
    try:
        require_known(backend.database, backend.jobs, name)
    except UnknownRepository as error:
        raise HTTPException(404, str(error)) from None
    holdings, is_done = purge_repository(backend.database, backend.jobs, name, caller.actor)
    backend.wake()
    return Purged(repository=name, **vars(holdings)).response(200 if is_done else 202)
