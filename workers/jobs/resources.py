"""What all the jobs of one process share."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from analyzers.llm.client import ModelClient
from retrieval.index.store import IndexStore
from retrieval.parsing.pool import IdleParsers
from retrieval.snapshots.mirror import mirrors_folder
from retrieval.snapshots.mirrors import Mirrors
from storage.database import Database
from storage.rate_limits import note_limit, seconds_limited
from workers.github.allowance import LONGEST_SLEEP_IN_A_SLOT, RateLimits
from workers.github.client import GitHub
from workers.jobs.model_line import ModelLine
from workers.jobs.settings import JobSettings


@dataclass(frozen=True, kw_only=True)
class Resources:
    settings: JobSettings
    github: GitHub
    model: ModelClient | None
    mirrors: Mirrors
    parsers: IdleParsers
    """So that a review starts none for itself, and holds none while it waits for the model."""

    def open_store(self, folder: Path) -> IndexStore:
        return IndexStore(folder, shared=self.parsers)


@contextmanager
def open_resources(settings: JobSettings, database: Database, runner: str) -> Iterator[Resources]:
    limits = RateLimits(partial(seconds_limited, database), partial(note_limit, database))
    with ExitStack() as stack:
        model = None
        if settings.model:
            line = ModelLine(database, runner, settings.model.concurrency, settings.timing)
            place = stack.enter_context(line).place
            model = stack.enter_context(ModelClient(settings.model, place=place))
        yield Resources(
            settings=settings,
            github=stack.enter_context(GitHub(settings.github, limits=limits)),
            model=model,
            mirrors=Mirrors(
                mirrors_folder(settings.cache_dir),
                settings.cache_bytes,
                patience=LONGEST_SLEEP_IN_A_SLOT,
            ),
            parsers=stack.enter_context(closing(IdleParsers())),
        )
