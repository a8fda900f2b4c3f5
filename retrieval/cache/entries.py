"""The mirrors and index stores in the cache, and removing one that nobody is using."""

import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from retrieval.cache.disk import remove
from retrieval.cache.locks import USE, Busy, locked
from retrieval.snapshots.mirror import Mirror, mirrors_folder


@dataclass(frozen=True)
class Entry:
    folder: Path
    use_lock: Path
    mirror: Mirror | None = None

    @property
    def last_used(self) -> int:
        """In nanoseconds."""
        for path in (self.use_lock, self.folder):
            with suppress(OSError):
                return path.stat().st_mtime_ns
        return 0

    @property
    def idle_seconds(self) -> float:
        return time.time() - self.last_used / 1e9

    def evict(self, cache: Path) -> bool:
        """Moved away first, so that a kill leaves all of it or nothing, and nobody waits long."""
        evicted = cache / f"evicted-{uuid.uuid4().hex}"
        try:
            with locked(self.use_lock):
                with suppress(FileNotFoundError):
                    self.folder.rename(evicted)
                for companion in self.mirror.companions if self.mirror else ():
                    remove(companion)
        except (Busy, OSError):
            return False
        remove(evicted)
        return True


def cache_entries(cache: Path) -> Iterator[Entry]:
    mirrors = mirrors_folder(cache)
    # By any of its files, since a first fetch that was killed leaves no more than a part.
    for stem in {path.stem for path in mirrors.glob("*")}:
        mirror = Mirror(mirrors / f"{stem}.git")
        yield Entry(mirror.folder, mirror.use_lock, mirror)
    for folder in cache.glob("index/*/"):
        yield Entry(folder, folder / USE)
