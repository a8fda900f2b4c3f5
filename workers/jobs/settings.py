"""What jobs may read, and how patient they are."""

from dataclasses import dataclass, field
from pathlib import Path

from analyzers.llm.settings import ModelSettings
from analyzers.policy import NO_POLICY, Policy
from retrieval.context.settings import Embedder
from workers.github.settings import GitHubSettings


@dataclass(frozen=True, kw_only=True)
class Timing:
    """In seconds."""

    lease: float = 30
    heartbeat: float = 3
    sweep: float = 2
    backoff: tuple[float, ...] = (1, 5, 30, 120, 600)
    """The pause before each further attempt."""
    drain: float = 20
    """How long running jobs may take to finish once the process is told to stop."""

    @property
    def attempts(self) -> int:
        return len(self.backoff) + 1


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    data_dir: Path
    cache_dir: Path
    local_roots: tuple[Path, ...] = ()
    git_hosts: tuple[str, ...] = ()
    github: GitHubSettings = field(default_factory=GitHubSettings)
    model: ModelSettings | None = None
    embedder: Embedder | None = None
    policy: Policy = NO_POLICY
    slots: int = 1
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Masked in every error that is stored or posted."""
    timing: Timing = field(default_factory=Timing)
