"""Embeds texts through an OpenAI-compatible endpoint."""

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from analyzers.llm.address import credentials_of, hidden, public_url
from analyzers.llm.failures import retry_after
from retrieval.errors import BadInput, Unavailable
from retrieval.network.proxies import proxy_secrets

if TYPE_CHECKING:
    import httpx

# Text Embeddings Inference refuses more than 32 texts a request by default.
_REQUEST_TEXTS = 32
_TIMEOUT_SECONDS = 120.0
_RETRY_PAUSES = (0.5, 2.0)
_LONGEST_PAUSE = 20.0
_PASSING_STATUSES = (408, 409, 429)


class EmbeddingEndpoint:
    def __init__(self, model: str, url: str, key: str | None) -> None:
        root, mark, query = url.partition("?")
        address = root.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._model = model
        self._url = address + mark + query
        self._key = (key or "").strip()
        self.public_url = public_url(address)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        from analyzers.http import http_client

        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInput("REVMEND_EMBEDDING_KEY holds characters that no key has. Copy it again.")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        vectors: list[list[float]] = []
        with http_client(timeout=_TIMEOUT_SECONDS, headers=headers) as client:
            for start in range(0, len(texts), _REQUEST_TEXTS):
                batch = list(texts[start : start + _REQUEST_TEXTS])
                vectors += self._read(self._post(client, batch), len(batch))
        return vectors

    def _post(self, client: "httpx.Client", texts: list[str]) -> "httpx.Response":
        import httpx

        for pause in (*_RETRY_PAUSES, None):
            asked_pause = None
            try:
                response = client.post(self._url, json={"model": self._model, "input": texts})
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                raise BadInput(
                    "REVMEND_EMBEDDING_URL is not an HTTP address. "
                    "Give the API's root, such as http://localhost:11434/v1."
                ) from error
            except httpx.RequestError as error:
                cause = f"did not answer ({error or type(error).__name__})"
                if isinstance(error, httpx.ReadTimeout):
                    break
            else:
                if response.is_success:
                    return response
                cause = f"answered {response.status_code}: {self._quote(response)}"
                if response.status_code < 500 and response.status_code not in _PASSING_STATUSES:
                    raise BadInput(
                        f"{self.public_url} {cause}. Check REVMEND_EMBEDDING_URL, "
                        "REVMEND_EMBEDDING_MODEL and REVMEND_EMBEDDING_KEY."
                    )
                asked_pause = retry_after(response.headers)
            if pause is not None:
                time.sleep(pause if asked_pause is None else min(asked_pause, _LONGEST_PAUSE))
        raise Unavailable(
            f"{self.public_url} {cause}. Check that the server runs, and REVMEND_EMBEDDING_URL"
            " (for a private CA, SSL_CERT_FILE)."
        )

    def _quote(self, response: "httpx.Response") -> str:
        text = hidden(response.text, credentials_of(self._url, [self._key, *proxy_secrets()]))
        return " ".join(text.split())[:200] or response.reason_phrase

    def _read(self, response: "httpx.Response", count: int) -> list[list[float]]:
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = [[float(number) for number in item["embedding"]] for item in items]
        except (ValueError, KeyError, TypeError, AttributeError):
            vectors = []
        if len(vectors) != count or not all(
            vector and len(vector) == len(vectors[0]) and math.isfinite(sum(vector))
            for vector in vectors
        ):
            raise BadInput(
                f"{self.public_url} did not answer with one vector for each text. "
                "Set REVMEND_EMBEDDING_URL to the root of an OpenAI-compatible API."
            )
        return vectors
