"""Rids this machine's cache of what is purged, old or too much. Each worker sees to its own."""

import time
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from retrieval.cache.entries import Entry, cache_entries
from retrieval.cache.tidying import tidy_cache
from retrieval.index.store import store_folder
from storage.database import Database
from storage.retention.purges import last_purged_at, latest_purges, unsettled_purges
from workers.jobs.request import repository_name
from workers.jobs.settings import JobSettings


class CacheKeeper:
    def __init__(self, database: Database, settings: JobSettings) -> None:
        self._database = database
        self._settings = settings
        self._tidy_at = 0.0
        self._cleared_to: datetime | None = None

    def look(self, *, was_used: bool) -> None:
        """Costs one query when there is nothing to do."""
        settings = self._settings
        is_due = was_used or time.monotonic() >= self._tidy_at
        if is_due:
            self._tidy_at = time.monotonic() + settings.timing.lease
            tidy_cache(settings.cache_dir, settings.cache_bytes, settings.retention)
        last = last_purged_at(self._database)
        if last is not None and (is_due or last != self._cleared_to):
            is_clear = not clear_purged(self._database, settings)
            self._cleared_to = last if is_clear else None


def clear_purged(database: Database, settings: JobSettings) -> set[str]:
    """Gives the repositories that are left for next time, since a job still has them open.

    An empty file for each purge that is carried out spares what a later review has fetched.
    """
    receipts = settings.cache_dir / "purged"
    purges = latest_purges(database)
    done = {path.name for path in receipts.glob("*")}
    new = {repository for repository, purge in purges.items() if purge not in done}
    left = {
        repository
        for repository, entry in cached_entries({*new, *unsettled_purges(database)}, settings)
        if not entry.evict(settings.cache_dir)
    }
    for repository in new - left:
        receipts.mkdir(mode=0o700, parents=True, exist_ok=True)
        (receipts / purges[repository]).touch()
    for replaced in done.difference(purges.values()):
        (receipts / replaced).unlink(missing_ok=True)
    return left


def cached_entries(repositories: Collection[str], settings: JobSettings) -> list[tuple[str, Entry]]:
    if not repositories:
        return []
    by_index = {
        folder: repository
        for repository in repositories
        for folder in _index_folders(settings.cache_dir, repository)
    }
    found = []
    for entry in cache_entries(settings.cache_dir):
        url = entry.mirror.url if entry.mirror else None
        repository = repository_name(url, settings.github) if url else by_index.get(entry.folder)
        if repository is not None and repository in repositories:
            found.append((repository, entry))
    return found


def _index_folders(cache: Path, repository: str) -> list[Path]:
    """The command line keeps a folder's index under the name of its git directory."""
    keys = [repository, f"{repository}/.git"] if repository.startswith("/") else [repository]
    return [store_folder(cache, key) for key in keys]
