"""One plain question to a model, for the baseline and for the judge."""

from pathlib import Path
from typing import Any

from analyzers.llm.client import ModelClient
from analyzers.review.extraction import Unreadable, json_values
from analyzers.review.templates import PromptTemplates

_TEMPLATES = PromptTemplates(Path(__file__).with_name("prompts"))


def ask(model: ModelClient, name: str, key: str, **values: object) -> dict[str, Any]:
    """The last object of the reply that has `key`. Raises `ModelError` or `Unreadable`."""
    reply = model.complete(_TEMPLATES.prompt(name, **values))
    for value in reversed(json_values(reply.answer, key.__eq__)):
        if isinstance(value, dict) and key in value:
            return value
    raise Unreadable(f"it holds no object with `{key}`")
