"""Authenticated requests about one repository."""

from collections.abc import Callable
from functools import partial

import httpx

from retrieval.errors import Unavailable
from workers.github.credentials import Credentials
from workers.github.errors import Refused
from workers.github.transport import Result, Transport, read_reply

_PAGE_SIZE = 100
_MOST_PAGES = 200


class Session:
    """Paths start at the API's root. Reads are retried; a write is sent once."""

    def __init__(self, transport: Transport, credentials: Credentials) -> None:
        self._transport = transport
        self._credentials = credentials

    def token(self) -> str | None:
        """For git. It is good for some minutes at least."""
        return self._transport.persist(self._credentials.token)

    def login(self) -> str:
        return self._transport.persist(self._credentials.login)

    def read(self, path: str, shape: type[Result]) -> Result:
        return read_reply(self._get(self._transport.api_url + path), shape)

    def read_all(self, path: str, shape: type[list[Result]]) -> list[Result]:
        """Every page of a list."""
        items: list[Result] = []
        url = f"{self._transport.api_url}{path}?per_page={_PAGE_SIZE}"
        for _ in range(_MOST_PAGES):
            response = self._get(url)
            items += read_reply(response, shape)
            if "next" not in response.links:
                return items
            url = self._transport.follow(response, response.links["next"]["url"])
        raise Unavailable(f"GitHub's list at {path} does not end. Try again later.")

    def write(self, method: str, path: str, body: object = None) -> None:
        """After `Unavailable` it may have been carried out all the same: read back first."""
        self._send(method, self._transport.api_url + path, body)

    def persist(self, attempt: Callable[[], Result]) -> Result:
        """Repeats, after a short outage or rate limit, a step that reads before it writes."""
        return self._transport.persist(attempt)

    def _get(self, url: str) -> httpx.Response:
        return self._transport.persist(partial(self._send, "GET", url, None))

    def _send(self, method: str, url: str, body: object, *, renew: bool = True) -> httpx.Response:
        token = self._credentials.token()
        try:
            return self._transport.send(method, url, token, body)
        except Refused as refusal:
            status = refusal.status
            # A token keeps the permissions that it was made with, so a 403 retires it too.
            replaceable = status in (401, 403) and self._credentials.discard(token)
            if status == 401 and replaceable and renew:
                return self._send(method, url, body, renew=False)
            if status in (401, 403, 404):
                raise Refused(f"{refusal} {self._credentials.remedy(status)}", status) from None
            raise
