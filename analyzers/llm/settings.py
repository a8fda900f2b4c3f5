"""Which model to call, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

ModelApi = Literal["openai", "anthropic", "ollama"]


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    name: str
    api: ModelApi = "openai"
    url: str | None = None
    """None is the API's usual address."""
    key: str | None = field(default=None, repr=False)
    timeout: float = 300.0
    """Seconds of silence."""
    window: int | None = None
    """None asks the server."""
    max_output: int | None = None
    """None takes a share of the window."""
    concurrency: int = 4
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    extra_body: Mapping[str, Any] = field(default_factory=dict)
