"""How context is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Strategy = Literal["none", "file", "bm25", "embedding", "graph", "agent"]
DEFAULT_STRATEGY: Strategy = "graph"
DEFAULT_BUDGET = 4000


@dataclass(frozen=True)
class Embedder:
    name: str
    """Names the model, so that vectors of different models are never compared."""
    embed: Callable[[Sequence[str]], list[list[float]]]
    """Raises `Unavailable` or `BadInput`."""


@dataclass(frozen=True, kw_only=True)
class ContextSettings:
    strategy: Strategy = DEFAULT_STRATEGY
    budget: int = DEFAULT_BUDGET
    """Tokens of snippets for each unit."""
    unit_size: int = 12_000
    """Tokens of diff, past which a file's hunks are split into several units."""
    embedder: Embedder | None = None
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
    """Told the stage, `index` or `context`, and its steps. What it raises stops the work."""
