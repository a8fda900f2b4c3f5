"""Tells who calls the API from the token that they send."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from retrieval.change.decoding import decode
from retrieval.errors import BadInput
from service.access.keys import ensure_secret_file
from service.access.throttle import WrongToken, check_token
from service.access.viewer import OPERATOR, Viewer, holder_of
from service.api.backend import TheBackend

_BEARER = HTTPBearer(auto_error=False, scheme_name="token")
TOKEN_REFUSALS = {
    401: "The token is missing, wrong, expired or revoked.",
    429: "Too many wrong tokens came from this address. `Retry-After` is set.",
}


def token_file(data_dir: Path) -> Path:
    return data_dir / "api-token"


def stored_token(data_dir: Path) -> str:
    """Generates it on first use."""
    path = token_file(data_dir)
    ensure_secret_file(path)
    token = decode(path.read_bytes()).text.strip()
    if not token:
        raise BadInput(f"{path} is empty. Delete it to have a new token generated.")
    return token


async def require_token(
    request: Request,
    backend: TheBackend,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> Viewer:
    if given:
        # Starlette reads headers as Latin-1, so this gives back the text that was sent.
        token = given.credentials.encode("latin-1").strip().decode(errors="replace")
        with suppress(WrongToken):
            row = await run_in_threadpool(check_token, request, backend, token)
            return holder_of(row) if row else OPERATOR
    raise HTTPException(
        401,
        f"The API token is {'wrong, expired or revoked' if given else 'missing'}. Send"
        " `Authorization: Bearer TOKEN` with one from `revmend token create`, the value of"
        " REVMEND_API_TOKEN, or else that of the file api-token in the data folder.",
        headers={"WWW-Authenticate": "Bearer"},
    )


TheCaller = Annotated[Viewer, Depends(require_token)]


async def require_submitter(caller: TheCaller) -> None:
    """Refuses before the body is read."""
    if caller.role == "read":
        raise HTTPException(403, "This token may only read. Use one with the role submit.")


async def require_unlimited(caller: TheCaller) -> None:
    if caller.scope.is_limited:
        raise HTTPException(
            403,
            "This route tells of all repositories, and the token is limited to some. Use one"
            " without a limit.",
        )
