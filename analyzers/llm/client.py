"""The long-lived client of one model: concurrency, retries, and what its server accepts."""

import hashlib
import json
import random
import threading
from collections.abc import Callable, Mapping, Set
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from analyzers.llm.address import public_url
from analyzers.llm.api import GUESSED_PATH
from analyzers.llm.breaker import Breaker
from analyzers.llm.errors import (
    ModelError,
    ModelUnavailable,
    ModelUnreachable,
    NotFound,
    Overflow,
    RequestRejected,
)
from analyzers.llm.exchange import Json, Limits, Prompt, Reply, Request, Transcript
from analyzers.llm.failures import output_limit_in
from analyzers.llm.registry import APIS
from analyzers.llm.settings import ModelSettings
from analyzers.llm.truncation import truncated_window
from analyzers.llm.window import Window
from retrieval.context.tokens import estimate_tokens

if TYPE_CHECKING:
    from analyzers.llm.connection import Connection

Place = Callable[[Breaker], AbstractContextManager[object]]
"""Waits for the right to make one call, and holds it."""

_LONGEST_PAUSE = 120.0
_RECOUNT_OUTPUT = 16
_OUTPUT_LIMITS = frozenset({"max_tokens", "max_completion_tokens"})


class ModelClient:
    """Safe to share between threads and reviews. Making one opens nothing."""

    def __init__(
        self, settings: ModelSettings, *, first_pause: float = 1.0, place: Place | None = None
    ) -> None:
        """`first_pause` is the seconds before the first retry. Each later one doubles it.

        Without `place`, the limit on concurrency holds within this client only.
        """
        self.name = settings.name
        self.concurrency = settings.concurrency
        self._settings = settings
        self._first_pause = first_pause
        self._api = APIS[settings.api](settings)
        self._window = Window(settings, self._api.default_window, self._detect_window)
        slots = threading.Semaphore(settings.concurrency)
        self._place: Place = place or (lambda breaker: slots)
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        self._refused: frozenset[str] = frozenset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def limits(self) -> Limits:
        """May ask the server, but never raises. An `Overflow` can make the next answer smaller."""
        return self._window.limits()

    @property
    def stated_window(self) -> int | None:
        """The window that the server gave when `limits` last asked, if it gave one."""
        return self._window.stated

    @property
    def url(self) -> str:
        """Where calls go, without credentials."""
        any_call = self._request(Prompt("", ""), Limits(window=1, output=1), self._refused)
        return public_url(any_call.url)

    def key(self, prompt: Prompt) -> str:
        """A hash of all that decides the answer."""
        settings = self._settings
        model = [settings.api, public_url(settings.url or ""), self.name, dict(settings.extra_body)]
        text = json.dumps([model, prompt.system, prompt.user, prompt.schema], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def complete(self, prompt: Prompt, breaker: Breaker | None = None) -> Reply:
        """The model's reply, which may be cut off or a refusal. Raises `ModelError`."""
        breaker = breaker or Breaker()
        try:
            reply = self._with_retries(prompt, breaker)
        except ModelError as error:
            breaker.failed(error)
            raise
        breaker.succeeded()
        return reply

    def _with_retries(self, prompt: Prompt, breaker: Breaker) -> Reply:
        attempt = 1
        while True:
            try:
                with self._place(breaker):
                    breaker.check()
                    return self._within_window(prompt, breaker)
            except ModelUnavailable as error:
                if attempt >= error.attempts or (error.wait or 0) > _LONGEST_PAUSE:
                    raise
                backoff = self._first_pause * 2 ** (attempt - 1) * random.uniform(0.5, 1)
                breaker.pause(backoff if error.wait is None else error.wait)
            attempt += 1

    def _within_window(self, prompt: Prompt, breaker: Breaker) -> Reply:
        text = prompt.system + prompt.user
        limits = self.limits()
        try:
            transcript = self._negotiate(prompt, breaker)
        except Overflow as overflow:
            self._window.overflowed(overflow.window, estimate_tokens(text) + limits.output)
            raise
        self._window.server_answered()
        counted = transcript.input_tokens
        recount = partial(self._recount, prompt, breaker)
        if window := truncated_window(text, counted, self._window.stated, recount):
            self._window.overflowed(window, counted)
            raise Overflow(
                f"The model server read only {counted} tokens of about {estimate_tokens(text)}. "
                "Give it a larger window and set REVMEND_MODEL_WINDOW to it; for Ollama, set "
                "REVMEND_MODEL_API=ollama.",
                window,
            )
        return _reply(transcript, text)

    def _recount(self, prompt: Prompt, breaker: Breaker, padding: str) -> int:
        """The server's count for a longer prompt, or 0."""
        limits = replace(self.limits(), output=_RECOUNT_OUTPUT)
        longer = replace(prompt, user=prompt.user + padding)
        request = self._request(longer, limits, self._refused)
        try:
            transcript = self._connect().stream(
                request, self.limits().output, breaker.check_cancelled
            )
        except (Overflow, RequestRejected):
            return 0  # A server that refuses what is too long does not truncate.
        return transcript.input_tokens

    def _negotiate(self, prompt: Prompt, breaker: Breaker) -> Transcript:
        """Leaves out what the server objects to. That is remembered only if it helped."""
        refused = self._refused
        first_not_found = None
        while True:
            limits = self.limits()
            request = self._request(prompt, limits, refused)
            try:
                transcript = self._connect().stream(request, limits.output, breaker.check_cancelled)
            except NotFound as error:
                first_not_found = first_not_found or error
                refused |= {GUESSED_PATH}
                if self._request(prompt, limits, refused) == request:
                    raise first_not_found from None
            except RequestRejected as error:
                refused |= self._give_way(error.complaint, request, limits)
                if self._request(prompt, self.limits(), refused) == request:
                    raise
            else:
                with self._lock:
                    self._refused |= refused
                return transcript

    def _give_way(self, complaint: str, request: Request, limits: Limits) -> Set[str]:
        """The options to leave out next: those that the complaint names, or else all."""
        allowed = output_limit_in(complaint)
        if allowed and allowed < limits.output:
            self._window.limit_output(allowed)
            return set()
        sent = json.dumps(request.body)
        named = {
            option
            for option, words in self._api.options.items()
            if f'"{option}":' in sent and any(word in complaint.lower() for word in words)
        }
        return named or self._api.options.keys() - _OUTPUT_LIMITS

    def _request(self, prompt: Prompt, limits: Limits, refused: Set[str]) -> Request:
        request = self._api.request(prompt, limits, refused)
        return Request(request.url, _merged(request.body or {}, self._settings.extra_body))

    def _detect_window(self) -> int | None:
        answered = True
        for probe in self._api.window_probes():
            try:
                if window := probe.read(self._connect().fetch(probe.request)):
                    return window
            except ModelUnreachable:
                return None
            except ModelUnavailable:
                answered = False
            except ModelError:
                continue  # Most servers lack most of these routes.
        return 0 if answered else None

    def _connect(self) -> "Connection":
        # Importing httpx would slow every command's start.
        from analyzers.llm.connection import Connection

        with self._lock:
            if self._connection is None:
                self._connection = Connection(self._settings, self._api)
            return self._connection


def _merged(body: Json, extra: Mapping[str, Any]) -> Json:
    """The operator's fields win, objects are merged, and null removes a field."""
    merged = dict(body)
    for name, value in extra.items():
        if value is None:
            merged.pop(name, None)
        elif isinstance(value, Mapping) and name not in ("response_format", "format"):
            own = merged.get(name)
            merged[name] = _merged(own if isinstance(own, dict) else {}, value)
        else:
            merged[name] = value
    return merged


def _reply(transcript: Transcript, prompt: str) -> Reply:
    text, reasoning = _joined(transcript.text), _joined(transcript.reasoning)
    return Reply(
        text=text,
        reasoning=reasoning,
        stop=transcript.stop or "finished",
        input_tokens=transcript.input_tokens or estimate_tokens(prompt),
        cached_tokens=transcript.cached_tokens,
        output_tokens=transcript.output_tokens or estimate_tokens(text + reasoning),
        is_counted=transcript.input_tokens > 0,
    )


def _joined(parts: list[str]) -> str:
    """Valid Unicode, even when the halves of a surrogate pair came in different events."""
    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
