"""Chooses the embedding model: an endpoint, or one that runs in this process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from analyzers.llm.embedding_endpoint import EmbeddingEndpoint
from analyzers.llm.local_embedding import LocalEmbeddingModel
from retrieval.context.settings import Embedder


@dataclass(frozen=True)
class EmbeddingSettings:
    model: str
    """With `url`, the endpoint's name for it. Without, a folder or a Hugging Face name."""
    url: str | None = None
    """The API's root, such as `http://localhost:11434/v1`."""
    key: str | None = field(default=None, repr=False)


def make_embedder(settings: EmbeddingSettings) -> Embedder:
    """Loads and contacts nothing until the first text is embedded."""
    if settings.url is None:
        return _embedder(settings.model, LocalEmbeddingModel(settings.model).embed)
    endpoint = EmbeddingEndpoint(settings.model, settings.url, settings.key)
    # Servers that hold one model ignore its name, so the address is part of its identity.
    return _embedder(f"{settings.model} at {endpoint.public_url}", endpoint.embed)


def _embedder(name: str, embed: Callable[[Sequence[str]], list[list[float]]]) -> Embedder:
    return Embedder(name, lambda texts: embed([_embeddable(text) for text in texts]))


def _embeddable(text: str) -> str:
    """Tokenizers refuse lone surrogates, and OpenAI refuses an empty text."""
    return text.encode(errors="replace").decode() or " "
