"""OpenAI's chat completions, which Azure, vLLM, llama.cpp, Ollama and most gateways speak too."""

import re
from collections.abc import Sequence, Set

from analyzers.llm.address import Address
from analyzers.llm.api import GUESSED_PATH, TEMPERATURE, WindowProbe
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

_ENDPOINT = "/chat/completions"
_OPTIONS = {
    "temperature": ("temperature",),
    "stream_options": ("stream_options", "include_usage"),
    "response_format": ("response_format", "schema", "grammar", "structured output"),
    "max_tokens": ("max_tokens",),
    "max_completion_tokens": ("max_completion_tokens",),
}
_STOPS: dict[str, Stop] = {"length": "cut", "max_tokens": "cut", "content_filter": "refused"}
_BROKEN_OFF = ("error", "abort")
# vLLM, then OpenRouter, Groq and Mistral.
_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")


class OpenAiApi:
    default_window = 65_536
    options = _OPTIONS

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._address = Address.parse(settings.url or "https://api.openai.com/v1", _ENDPOINT)

    def headers(self) -> dict[str, str]:
        key, address = self._settings.key, self._address
        if not key:
            return {}
        if "api-version=" in address.query or "/openai/deployments/" in address.path:
            return {"api-key": key}
        # Azure shares the path /openai/v1 with providers that know only the bearer.
        if self._base_path().startswith("/openai/"):
            return {"api-key": key, "Authorization": f"Bearer {key}"}
        return {"Authorization": f"Bearer {key}"}

    def window_probes(self) -> Sequence[WindowProbe]:
        base = self._base_path()
        properties = self._address.url(base.removesuffix("/v1") + "/props")
        return (
            WindowProbe(Request(self._address.url(base + "/models")), self._listed_window),
            WindowProbe(Request(properties), _llama_cpp_window),
        )

    def request(self, prompt: Prompt, limits: Limits, refused: Set[str]) -> Request:
        # The older name comes first: a server that knows only the newer one says so, but one
        # that knows only the older one ignores the newer in silence.
        limit_name = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body: Json = {
            "model": self._settings.name,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "stream": True,
            "stream_options": {"include_usage": True},
            "temperature": TEMPERATURE,
            limit_name: limits.output,
        }
        if prompt.schema is not None:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": prompt.schema},
            }
        base = self._address.path if GUESSED_PATH in refused else self._base_path()
        accepted = {name: value for name, value in body.items() if name not in refused}
        return Request(self._address.url(base + _ENDPOINT), accepted)

    def read(self, event: Json, transcript: Transcript) -> None:
        for choice in objects_in(event, "choices")[:1]:
            _read_choice(choice, transcript)
        if usage := object_in(event, "usage"):
            details = object_in(usage, "prompt_tokens_details")
            transcript.input_tokens = count_in(usage, "prompt_tokens")
            transcript.cached_tokens = count_in(details, "cached_tokens")
            transcript.output_tokens = count_in(usage, "completion_tokens")

    def _base_path(self) -> str:
        address = self._address
        if address.exact or re.search(r"/(v\d|deployments/)", address.path):
            return address.path
        if address.origin.endswith(".azure.com") and not address.path:
            return "/openai/v1"
        return address.path + "/v1"

    def _listed_window(self, answer: Json) -> int:
        for model in objects_in(answer, "data"):
            if model.get("id") == self._settings.name:
                return next(filter(None, (count_in(model, name) for name in _WINDOW_FIELDS)), 0)
        return 0


def _llama_cpp_window(answer: Json) -> int:
    return count_in(object_in(answer, "default_generation_settings"), "n_ctx")


def _read_choice(choice: Json, transcript: Transcript) -> None:
    message = object_in(choice, "delta") or object_in(choice, "message")
    transcript.add(
        text=message.get("content"),
        reasoning=message.get("reasoning_content") or message.get("reasoning"),
    )
    for part in objects_in(message, "content"):
        transcript.add(text=part.get("text"))
    reason = choice.get("finish_reason")
    if message.get("refusal"):
        transcript.stop = "refused"
    elif reason in _BROKEN_OFF:
        transcript.stop = "broken"
    elif reason and transcript.stop is None:
        transcript.stop = _STOPS.get(str(reason), "finished")
    elif "message" in choice and "delta" not in choice and transcript.stop is None:
        transcript.stop = "finished"
