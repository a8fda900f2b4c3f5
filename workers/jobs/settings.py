"""What jobs may read, and how patient they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Self

from analyzers.llm.settings import ModelSettings
from analyzers.policy import NO_POLICY, Policy
from analyzers.terms import OperatorTerms, Terms
from retrieval.cache.disk import DEFAULT_CACHE_BYTES
from retrieval.context.settings import Embedder
from workers.github.settings import GitHubSettings

# No date lies further back than the year 1.
_MOST_DAYS = 100 * 365


@dataclass(frozen=True, kw_only=True)
class Timing:
    """In seconds."""

    lease: float = 30
    heartbeat: float = 3
    sweep: float = 2
    backoff: tuple[float, ...] = (1, 5, 30, 120, 600)
    """The pause before each further attempt."""
    preview: float = 10
    """How long static results wait for the model before they are posted alone."""
    review: float = 4 * 3600
    """How long the checks and the model may take in one attempt."""
    drain: float = 20
    """How long running jobs may take to finish once the process is told to stop."""
    pause: float = 10
    """Before an outage is first looked into again. The pauses grow, up to 30 times this."""
    outage: float = 24 * 3600
    """How long work waits for the model or GitHub."""
    catch_up: float = 60
    """Between searches for missed deliveries."""
    turn: float = 300
    """How long a review's model calls may keep a slot that others wait for."""

    @classmethod
    def with_lease(cls, seconds: float) -> Self:
        """All that decides how soon a fault is noticed and overcome keeps its proportion."""
        scale = seconds / cls.lease
        return cls(
            lease=seconds,
            heartbeat=cls.heartbeat * scale,
            sweep=min(cls.sweep * scale, cls.sweep),
            backoff=tuple(pause * scale for pause in cls.backoff),
            pause=cls.pause * scale,
            catch_up=cls.catch_up * scale,
        )

    def pause_after(self, waited: float) -> timedelta:
        return timedelta(seconds=min(self.pause + waited / 4, self.pause * 30))

    @property
    def attempts(self) -> int:
        return len(self.backoff) + 1


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    data_dir: Path
    cache_dir: Path
    cache_bytes: int = DEFAULT_CACHE_BYTES
    retention_days: int | None = None
    """How long code and prompts are kept. None for ever."""
    local_roots: tuple[Path, ...] = ()
    git_hosts: tuple[str, ...] = ()
    github: GitHubSettings = field(default_factory=GitHubSettings)
    model: ModelSettings | None = None
    embedder: Embedder | None = None
    policy: Policy = NO_POLICY
    terms: OperatorTerms = field(default_factory=OperatorTerms)
    public_url: str | None = None
    """Where users reach the service, without a final slash."""
    private_paths: tuple[Path, ...] = ()
    """What a test command must never see."""
    slots: int = 1
    queue_limit: int = 1000
    secrets: Sequence[str] = field(default=(), repr=False)
    """Masked in every error that is stored or posted. It grows when an App is registered."""
    timing: Timing = field(default_factory=Timing)

    @property
    def retention(self) -> timedelta | None:
        """Even with 0 days, whoever asked for a review gets a moment to fetch its report."""
        if self.retention_days is None:
            return None
        kept = timedelta(days=min(self.retention_days, _MOST_DAYS))
        return max(kept, timedelta(seconds=2 * self.timing.lease))

    def terms_for(self, repository: str | None) -> Terms:
        """By the name that a review is stored under. None for a diff."""
        return self.terms.of(repository)
