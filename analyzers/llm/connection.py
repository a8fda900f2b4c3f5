"""One HTTP exchange with a model server. Every failure leaves here as a `ModelError`."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx

from analyzers.http import http_client
from analyzers.llm.address import credentials_of, hidden, public_url
from analyzers.llm.api import Api
from analyzers.llm.errors import ModelError, ModelMisconfigured, ModelUnavailable, ModelUnreachable
from analyzers.llm.events import END_OF_STREAM, read_events
from analyzers.llm.exchange import Json, Request, Transcript
from analyzers.llm.failures import (
    Complaint,
    failure_for,
    is_error,
    message_in,
    retry_after,
    status_in,
)
from analyzers.llm.settings import ModelSettings
from retrieval.change.decoding import printable
from retrieval.errors import BadInput
from retrieval.network.proxies import proxy_secrets

_PROBE_SECONDS = 5.0
_ERROR_BYTES = 64 * 1024
# No tokenizer averages this many characters a token, so only a server that ignores the limit
# gets this far.
_CHARACTERS_PER_TOKEN_AT_MOST = 8
# Keep-alive lines break the silence. They buy this many timeouts, not for ever.
_TIMEOUTS_WITHOUT_OUTPUT = 4
# A shorter key, such as "ollama", may well be a word of the reviewed code.
_SHORTEST_SECRET_IN_A_REPLY = 20


class Connection:
    def __init__(self, settings: ModelSettings, api: Api) -> None:
        self._api = api
        self._timeout = settings.timeout
        others = (settings.key, *settings.headers.values(), *proxy_secrets())
        self._secrets = credentials_of(settings.url, others)
        headers = {name.lower(): value.strip() for name, value in api.headers().items()}
        headers |= {name.lower(): value.strip() for name, value in settings.headers.items()}
        if not all(text.isascii() and text.isprintable() for text in (*headers, *headers.values())):
            raise ModelMisconfigured(
                "REVMEND_MODEL_KEY or REVMEND_MODEL_HEADERS holds a character that HTTP headers "
                "cannot carry, such as a line break or a curly quote. Remove it."
            )
        self._http = http_client(timeout=settings.timeout, headers=headers)

    def close(self) -> None:
        self._http.close()

    def fetch(self, request: Request) -> Json:
        """A small document, such as the list of models."""
        with self._send(request, min(self._timeout, _PROBE_SECONDS)) as response:
            return next(read_events(response.iter_bytes()), {})

    def stream(self, request: Request, output_limit: int, check: Callable[[], None]) -> Transcript:
        """A whole reply. `check` is called as bytes arrive, and may raise to hang up."""
        transcript = Transcript()
        with self._send(request, self._http.timeout) as response:
            for event in read_events(self._watch(response, transcript, check)):
                if is_error(event):
                    raise self._failure(request, status_in(event), json.dumps(event))
                self._api.read(event, transcript)
                if transcript.length > output_limit * _CHARACTERS_PER_TOKEN_AT_MOST:
                    transcript.stop = "cut"
                    break
                if event is END_OF_STREAM or transcript.closed:
                    transcript.stop = transcript.stop or "finished"
                    break
        if transcript.stop in (None, "broken"):
            raise ModelUnavailable(
                f"The reply from {public_url(request.url)} ended before it was finished. "
                "Check the server's log, any proxy in front of it, and REVMEND_MODEL_API."
            )
        # Some gateways report a refusal, with the key in it, as if the model had written it.
        secrets = [each for each in self._secrets if len(each) >= _SHORTEST_SECRET_IN_A_REPLY]
        for pieces in (transcript.text, transcript.reasoning):
            pieces[:] = [hidden("".join(pieces), secrets)]
        return transcript

    def _watch(
        self, response: httpx.Response, transcript: Transcript, check: Callable[[], None]
    ) -> Iterator[bytes]:
        length, grew_at = 0, time.monotonic()
        for chunk in response.iter_bytes():
            check()
            if transcript.length > length:
                length, grew_at = transcript.length, time.monotonic()
            elif time.monotonic() - grew_at > self._timeout * _TIMEOUTS_WITHOUT_OUTPUT:
                raise httpx.ReadTimeout("only keep-alive lines")
            yield chunk

    @contextmanager
    def _send(self, request: Request, timeout: float | httpx.Timeout) -> Iterator[httpx.Response]:
        url = public_url(request.url)
        method = "GET" if request.body is None else "POST"
        try:
            with self._http.stream(
                method, request.url, json=request.body, timeout=timeout
            ) as response:
                if not response.is_success:
                    wait = retry_after(response.headers)
                    raise self._failure(request, response.status_code, _start_of(response), wait)
                yield response
        except BadInput as error:
            raise ModelMisconfigured(str(error)) from None
        except (
            httpx.InvalidURL,
            httpx.UnsupportedProtocol,
            httpx.LocalProtocolError,
            UnicodeError,
        ):
            raise ModelMisconfigured(
                "No request can be made from the model's settings. Check that REVMEND_MODEL_URL "
                "is an http:// or https:// address, and the names in REVMEND_MODEL_HEADERS."
            ) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise ModelUnreachable(
                f"The model server at {url} cannot be reached: {self._redact(str(error))}. Check "
                "that it runs, and REVMEND_MODEL_URL (for a private CA, SSL_CERT_FILE).",
                attempts=3,
            ) from None
        except httpx.TimeoutException:
            raise ModelUnavailable(
                f"The model server at {url} gave no output for {self._timeout:g} seconds. "
                "Raise REVMEND_MODEL_TIMEOUT, or lower REVMEND_MODEL_CONCURRENCY.",
                attempts=2,
            ) from None
        except httpx.HTTPError as error:
            raise ModelUnavailable(
                f"The connection to {url} broke: {self._redact(str(error)).rstrip('.')}. "
                "Check the server's log, and any proxy in front of it."
            ) from None

    def _failure(
        self, request: Request, status: int, body: str, wait: float | None = None
    ) -> ModelError:
        try:
            error = json.loads(body)
        except (ValueError, RecursionError):
            error = None
        message = message_in(error) if isinstance(error, dict) else None
        if isinstance(error, dict):
            # Some servers escape `>` and `/`, which would hide limits and secrets from a search.
            body = json.dumps(error, ensure_ascii=False)
        body = self._redact(body)
        shown = self._redact(message) if message else body
        complaint = Complaint(status=status, body=body, message=printable(shown), wait=wait)
        return failure_for(complaint, public_url(request.url))

    def _redact(self, text: str) -> str:
        return hidden(text, self._secrets)


def _start_of(response: httpx.Response) -> str:
    start = b""
    for chunk in response.iter_bytes():
        start += chunk
        if len(start) >= _ERROR_BYTES:
            break
    return start[:_ERROR_BYTES].decode(errors="replace")
