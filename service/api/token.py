"""The API token: where a generated one is kept, and the check of each request."""

import hashlib
import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from retrieval.change.decoding import decode
from retrieval.errors import BadInput
from service.api.backend import TheBackend

_BEARER = HTTPBearer(auto_error=False, scheme_name="token")


def token_file(data_dir: Path) -> Path:
    return data_dir / "api-token"


def stored_token(data_dir: Path) -> str:
    """Generates it on first use. Processes that start together end up with the same one."""
    path = token_file(data_dir)
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(32), file=draft, flush=True)
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    token = decode(path.read_bytes()).text.strip()
    if not token:
        raise BadInput(f"{path} is empty. Delete it to have a new token generated.")
    return token


async def require_token(
    backend: TheBackend, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> None:
    # Starlette reads headers as Latin-1, so this gives back the bytes that were sent.
    if given and _same(given.credentials.strip().encode("latin-1"), backend.token.encode()):
        return
    raise HTTPException(
        401,
        f"The API token is {'wrong' if given else 'missing'}. Send `Authorization: Bearer TOKEN`"
        " with the value of REVMEND_API_TOKEN, or else of the file api-token in the data folder.",
        headers={"WWW-Authenticate": "Bearer"},
    )


def _same(first: bytes, second: bytes) -> bool:
    """Takes the same time whatever the content and the lengths."""
    return hmac.compare_digest(hashlib.sha256(first).digest(), hashlib.sha256(second).digest())
