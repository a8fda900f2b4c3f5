"""The model APIs, by the name that REVMEND_MODEL_API gives them."""

from collections.abc import Callable, Mapping

from analyzers.llm.anthropic import AnthropicApi
from analyzers.llm.api import Api
from analyzers.llm.ollama import OllamaApi
from analyzers.llm.openai import OpenAiApi
from analyzers.llm.settings import ModelSettings

APIS: Mapping[str, Callable[[ModelSettings], Api]] = {
    "openai": OpenAiApi,
    "anthropic": AnthropicApi,
    "ollama": OllamaApi,
}
