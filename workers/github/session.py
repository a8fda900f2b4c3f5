"""Authenticated requests about one repository."""

from collections.abc import Callable, Mapping
from functools import partial
from urllib.parse import parse_qs

import httpx
import msgspec

from retrieval.change.decoding import printable
from retrieval.errors import Unavailable
from workers.github.allowance import UNSHARED, RateLimits
from workers.github.credentials import Credentials
from workers.github.errors import GitHubDown, Refused
from workers.github.fence import Fence
from workers.github.transport import Result, Transport, read_reply, seconds_to_reset

_PAGE_SIZE = 100
_MOST_PAGES = 200


class _GraphError(msgspec.Struct):
    message: str
    type: str | None = None


class _GraphReply(msgspec.Struct):
    errors: list[_GraphError] | None = None


class Session:
    """Paths start at the API's root. Reads are retried; a write is sent once."""

    def __init__(
        self,
        transport: Transport,
        credentials: Credentials,
        limits: RateLimits = UNSHARED,
        account: str = "",
    ) -> None:
        self._limits = limits
        self._account = account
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

    def read_with_cursor(self, path: str, shape: type[Result]) -> tuple[Result, str | None]:
        """One page, and the cursor of the next."""
        response = self._get(self._transport.api_url + path)
        link = response.links.get("next", {}).get("url", "")
        cursors = parse_qs(link.partition("?")[2]).get("cursor")
        return read_reply(response, shape), cursors[0] if cursors else None

    def write(
        self, method: str, path: str, body: object = None, guard: Callable[[], None] | None = None
    ) -> None:
        """After `Unavailable` it may have been carried out all the same: read back first.

        `guard` is called just before it is sent, and raises if the right to write is lost.
        """
        self._send(method, self._transport.api_url + path, body, Fence(guard) if guard else None)

    def create(self, path: str, body: object, shape: type[Result]) -> Result:
        """A POST, and its reply. Like `write`, it is sent once."""
        return read_reply(self._send("POST", self._transport.api_url + path, body), shape)

    def query(self, query: str, variables: Mapping[str, object], shape: type[Result]) -> Result:
        """GraphQL, sent once. An error that comes with status 200 is raised too."""
        url = self._transport.api_url.removesuffix("/v3") + "/graphql"
        response = self._send("POST", url, {"query": query, "variables": variables})
        for error in read_reply(response, _GraphReply).errors or ():
            cause = f"GitHub's GraphQL API answered: {printable(error.message)[:300]}"
            if error.type in ("FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "UNPROCESSABLE"):
                raise Refused(cause, 403)
            raise GitHubDown(f"{cause} Try again later.")
        return read_reply(response, shape)

    def persist(self, attempt: Callable[[], Result]) -> Result:
        """Repeats, after a short outage or rate limit, a step that reads before it writes."""
        return self._transport.persist(attempt)

    def _get(self, url: str) -> httpx.Response:
        return self._transport.persist(partial(self._send, "GET", url, None))

    def _send(
        self, method: str, url: str, body: object, fence: Fence | None = None
    ) -> httpx.Response:
        with self._limits.respected(self._account):
            response = self._authorised(method, url, body, fence, renew=True)
        # GraphQL has an allowance of its own.
        if (seconds := seconds_to_reset(response)) and not url.endswith("/graphql"):
            self._limits.note(self._account, seconds)
        return response

    def _authorised(
        self, method: str, url: str, body: object, fence: Fence | None, *, renew: bool
    ) -> httpx.Response:
        token = self._credentials.token()
        try:
            return self._transport.send(method, url, token, body, fence)
        except Refused as refusal:
            status = refusal.status
            if status not in (401, 403, 404):
                raise
            if self._credentials.discard(token, status) and renew:
                return self._authorised(method, url, body, fence, renew=False)
            raise Refused(f"{refusal} {self._credentials.remedy(status)}", status) from None
