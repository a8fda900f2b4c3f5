"""HTTP to GitHub's API: redirects, retries and rate limits, and what a refusal means."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
import msgspec

from analyzers.http import http_client
from retrieval.change.decoding import printable
from retrieval.errors import BadInput, Unavailable
from workers.github.address import api_url
from workers.github.errors import GitHubDown, Outdated, RateLimited, Refused
from workers.github.fence import Fence
from workers.github.settings import GitHubSettings

Result = TypeVar("Result")

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_TIMEOUT_SECONDS = 30.0
_ATTEMPTS = 3
_REDIRECTS = 3
_FIRST_PAUSE_SECONDS = 0.5
# GitHub asks for a minute's pause after a secondary limit that names no time.
_UNSTATED_WAIT_SECONDS = 60.0
# Allowances last an hour. A wrong clock or header must not stop an account for longer.
_LONGEST_LIMIT_SECONDS = 3660.0
LONGEST_SLEEP_SECONDS = 60.0


class Transport:
    """Sends requests to one host only. Safe to share between threads."""

    def __init__(
        self,
        api_url: str,
        sleep: Callable[[float], None],
        longest_sleep: float = LONGEST_SLEEP_SECONDS,
    ) -> None:
        self._longest_sleep = longest_sleep
        self.api_url = api_url
        self._api = httpx.URL(api_url)
        self._sleep = sleep
        self._client = http_client(timeout=_TIMEOUT_SECONDS, headers=_HEADERS)
        self._thread = threading.local()

    def close(self) -> None:
        self._client.close()

    def persist(self, attempt: Callable[[], Result]) -> Result:
        """Runs `attempt` again after a short outage or rate limit. It must be safe to repeat.

        When calls nest, only the outermost repeats, so that attempts do not multiply.
        """
        if getattr(self._thread, "persisting", False):
            return attempt()
        self._thread.persisting = True
        try:
            return self._repeat(attempt)
        finally:
            self._thread.persisting = False

    def _repeat(self, attempt: Callable[[], Result]) -> Result:
        for number in range(_ATTEMPTS - 1):
            try:
                return attempt()
            except Outdated:
                raise
            except RateLimited as limit:
                if limit.retry_after > self._longest_sleep:
                    raise
                self._sleep(limit.retry_after)
            except Unavailable:
                self._sleep(_FIRST_PAUSE_SECONDS * 4**number)
        return attempt()

    def send(
        self,
        method: str,
        url: str,
        token: str | None,
        body: object = None,
        fence: Fence | None = None,
    ) -> httpx.Response:
        """One attempt. After `Unavailable`, a write may have been carried out all the same."""
        for _ in range(_REDIRECTS + 1):
            response = self._exchange(method, url, token, body, fence)
            if not response.has_redirect_location:
                _check(response, token)
                return response
            url = self.follow(response, response.headers["location"])
        raise BadInput(f"{self.api_url} keeps redirecting. Check REVMEND_GITHUB_URL.")

    def read_clock(self) -> datetime | None:
        """GitHub's time, which even a refusal gives. None if the reply has none."""
        response = self._exchange("GET", f"{self.api_url}/app", None, None, None)
        try:
            return parsedate_to_datetime(response.headers.get("date", ""))
        except ValueError:
            return None

    def follow(self, response: httpx.Response, link: str) -> str:
        """The address that a reply points to, unless it would take the token to another host."""
        try:
            target = response.url.join(link)
        except httpx.InvalidURL as error:
            raise Unavailable("GitHub's reply holds a broken link. Try again later.") from error
        if (target.scheme, target.netloc) != (self._api.scheme, self._api.netloc):
            raise BadInput(
                f"{self.api_url} points to {target.scheme}://{target.netloc.decode()}, which "
                "revmend does not follow. If GitHub is there, set REVMEND_GITHUB_URL to it."
            )
        return str(target)

    def _exchange(
        self, method: str, url: str, token: str | None, body: object, fence: Fence | None
    ) -> httpx.Response:
        extensions = {"trace": fence} if fence else {}
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            return self._client.request(
                method, url, headers=headers, json=body, extensions=extensions
            )
        except httpx.RequestError as error:
            cause = _without(token, str(error)) or type(error).__name__
            raise GitHubDown(
                f"{self.api_url} did not answer: {cause}. Try again later, or check "
                "REVMEND_GITHUB_URL, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None


@contextmanager
def open_transport(settings: GitHubSettings) -> Iterator[Transport]:
    with closing(Transport(api_url(settings), time.sleep)) as transport:
        yield transport


def read_reply(response: httpx.Response, shape: type[Result]) -> Result:
    try:
        return msgspec.convert(response.json(), shape)
    except ValueError as error:
        raise GitHubDown(
            f"The reply to {_request_line(response)} is not what GitHub sends: {error}. "
            "Try again later, or check REVMEND_GITHUB_URL."
        ) from None


def _check(response: httpx.Response, token: str | None) -> None:
    if response.is_success:
        return
    status = response.status_code
    said = _without(token, _complaint(response))[:300]
    cause = f"GitHub answered {_request_line(response)} with {status} ({said})."
    wait = _requested_wait(response, said)
    if wait is not None:
        hint = "" if token else " Or set GITHUB_TOKEN, which has a higher limit."
        raise RateLimited(f"{cause} Try again in {wait:.0f} seconds.{hint}", wait)
    if status >= 500 or status == 408:
        raise GitHubDown(f"{cause} Try again later.")
    raise Refused(cause, status)


def seconds_to_reset(response: httpx.Response) -> float:
    """0 unless the allowance is spent."""
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return min(max(float(reset) - time.time(), 0) + 1, _LONGEST_LIMIT_SECONDS)
    return 0


def _requested_wait(response: httpx.Response, complaint: str) -> float | None:
    """None unless this is a rate limit: a 403 also answers a missing permission."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if headers.get("retry-after", "").isdecimal():
        return min(float(headers["retry-after"]), _LONGEST_LIMIT_SECONDS)
    if seconds := seconds_to_reset(response):
        return seconds
    exhausted = headers.get("x-ratelimit-remaining") == "0"
    if exhausted or response.status_code == 429 or "rate limit" in complaint.lower():
        return _UNSTATED_WAIT_SECONDS
    return None


class _Complaint(msgspec.Struct):
    message: str
    errors: list[str | dict[str, Any]] = []
    """Strings from some routes, objects from others."""


def _complaint(response: httpx.Response) -> str:
    try:
        complaint = msgspec.convert(response.json(), _Complaint)
    except ValueError:
        return response.reason_phrase
    details = [
        error if isinstance(error, str) else str(error.get("message") or error.get("code"))
        for error in complaint.errors
    ]
    return printable(" ".join(": ".join([complaint.message, *details]).split()))


def _request_line(response: httpx.Response) -> str:
    return f"{response.request.method} {response.url.path}"


def _without(token: str | None, text: str) -> str:
    return text.replace(token, "[token]") if token else text
