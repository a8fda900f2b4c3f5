"""Ollama's own API which, unlike its /v1, lets the caller set the window."""

import re
from collections.abc import Sequence, Set

from analyzers.llm.address import Address
from analyzers.llm.api import TEMPERATURE, WindowProbe
from analyzers.llm.exchange import Json, Limits, Prompt, Request, Transcript, count_in, object_in
from analyzers.llm.settings import ModelSettings

_OPTIONS = {"format": ("format", "schema", "grammar")}
# Ollama reserves memory for the whole window, so a model's full length is rarely affordable.
_LARGEST_UNASKED_WINDOW = 32_768


class OllamaApi:
    default_window = 16_384
    options = _OPTIONS

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._address = Address.parse(settings.url or "http://127.0.0.1:11434", "/api/chat")
        self._base = re.sub(r"/(api|v1|v1/chat/completions)$", "", self._address.path)
        if self._address.exact:
            self._base = self._address.path

    def headers(self) -> dict[str, str]:
        key = self._settings.key
        return {"Authorization": f"Bearer {key}"} if key else {}

    def window_probes(self) -> Sequence[WindowProbe]:
        url = self._address.url(self._base + "/api/show")
        return (WindowProbe(Request(url, {"model": self._settings.name}), _shown_window),)

    def request(self, prompt: Prompt, limits: Limits, refused: Set[str]) -> Request:
        body: Json = {
            "model": self._settings.name,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "stream": True,
            # Without these two, Ollama drops the start of what does not fit, and says nothing.
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": limits.window,
                "num_predict": limits.output,
                "temperature": TEMPERATURE,
            },
        }
        if prompt.schema is not None and "format" not in refused:
            body["format"] = prompt.schema
        return Request(self._address.url(self._base + "/api/chat"), body)

    def read(self, event: Json, transcript: Transcript) -> None:
        message = object_in(event, "message")
        transcript.add(text=message.get("content"), reasoning=message.get("thinking"))
        if event.get("done"):
            transcript.stop = "cut" if event.get("done_reason") == "length" else "finished"
            transcript.closed = True
            transcript.input_tokens = count_in(event, "prompt_eval_count")
            transcript.output_tokens = count_in(event, "eval_count")


def _shown_window(answer: Json) -> int:
    facts = object_in(answer, "model_info")
    lengths = (
        count_in(facts, name) for name in facts if re.fullmatch(r"[^.]+\.context_length", name)
    )
    trained = max(lengths, default=0)
    if chosen := re.search(r"^num_ctx\s+(\d{1,9})", str(answer.get("parameters")), re.MULTILINE):
        return min(int(chosen[1]), trained or int(chosen[1]))
    return min(trained, _LARGEST_UNASKED_WINDOW)
