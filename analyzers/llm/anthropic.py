"""Anthropic's messages API."""

from collections.abc import Sequence, Set
from urllib.parse import quote

from analyzers.llm.address import Address
from analyzers.llm.api import WindowProbe
from analyzers.llm.exchange import (
    Json,
    Limits,
    Prompt,
    Request,
    Stop,
    Transcript,
    count_in,
    object_in,
    objects_in,
)
from analyzers.llm.settings import ModelSettings

_VERSION = "2023-06-01"
_OPTIONS = {
    "output_config": ("output_config", "schema", "structured output", "output format"),
    "cache_control": ("cache_control",),
}
_STOPS: dict[str, Stop] = {
    "max_tokens": "cut",
    "model_context_window_exceeded": "cut",
    "refusal": "refused",
    "pause_turn": "broken",
    "schema_enforcement_failed": "broken",
}


class AnthropicApi:
    default_window = 200_000
    options = _OPTIONS

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._address = Address.parse(settings.url or "https://api.anthropic.com", "/messages")
        path = self._address.path
        self._base = path if self._address.exact else path.removesuffix("/v1") + "/v1"

    def headers(self) -> dict[str, str]:
        key = self._settings.key
        return {"anthropic-version": _VERSION, **({"x-api-key": key} if key else {})}

    def window_probes(self) -> Sequence[WindowProbe]:
        url = self._address.url(f"{self._base}/models/{quote(self._settings.name, safe='')}")
        return (WindowProbe(Request(url), lambda answer: count_in(answer, "max_input_tokens")),)

    def request(self, prompt: Prompt, limits: Limits, refused: Set[str]) -> Request:
        system: Json = {"type": "text", "text": prompt.system}
        if "cache_control" not in refused:
            system["cache_control"] = {"type": "ephemeral"}
        # No temperature: newer models and versions of the API refuse it.
        body: Json = {
            "model": self._settings.name,
            "system": [system],
            "messages": [{"role": "user", "content": prompt.user}],
            "max_tokens": limits.output,
            "stream": True,
        }
        if prompt.schema is not None and "output_config" not in refused:
            body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        return Request(self._address.url(self._base + "/messages"), body)

    def read(self, event: Json, transcript: Transcript) -> None:
        message = object_in(event, "message") or event
        delta = object_in(event, "delta")
        for part in (*objects_in(message, "content"), object_in(event, "content_block"), delta):
            transcript.add(text=part.get("text"), reasoning=part.get("thinking"))
        _read_usage(object_in(message, "usage"), transcript)
        if reason := delta.get("stop_reason") or message.get("stop_reason"):
            transcript.stop = _STOPS.get(str(reason), "finished")
        if event.get("type") in ("message_stop", "message"):
            transcript.closed = True


def _read_usage(usage: Json, transcript: Transcript) -> None:
    """Counts are running totals, and a later event may repeat only some of them."""
    cached = count_in(usage, "cache_read_input_tokens")
    fresh = count_in(usage, "input_tokens") + count_in(usage, "cache_creation_input_tokens")
    transcript.input_tokens = max(transcript.input_tokens, fresh + cached)
    transcript.cached_tokens = max(transcript.cached_tokens, cached)
    transcript.output_tokens = max(transcript.output_tokens, count_in(usage, "output_tokens"))
