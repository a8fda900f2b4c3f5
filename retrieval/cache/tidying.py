"""Keeps mirrors and index stores within one cap and the disk, by evicting the longest unused."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import msgspec

from retrieval.cache.disk import bytes_under, has_room, remove
from retrieval.cache.entries import Entry, cache_entries
from retrieval.cache.locks import USE, Busy, locked
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.upkeep import maintain

_ABANDONED_SECONDS = 3600
_Measures = dict[str, tuple[int, int]]
"""By an entry's path: when it had last been used, and its size then."""


def tidy_cache(cache: Path, most_bytes: int, kept: timedelta | None = None) -> None:
    """Never waits for anyone. What is in use, or cannot be changed now, is left for next time.

    An entry that nobody has used for as long as it is to be `kept` goes even if there is room.
    """
    with suppress(Busy, OSError), locked(cache / "tidying"):
        for evicted in cache.glob("evicted-*"):
            remove(evicted)
        _remove_abandoned(cache)
        entries = sorted(cache_entries(cache), key=lambda entry: entry.last_used)
        known = _read_measures(cache)
        measures = {str(entry.folder): _measure(entry, known) for entry in entries}
        excess = sum(size for _, size in measures.values()) - most_bytes
        for entry in entries:
            name = str(entry.folder)
            is_crowded = excess > 0 or not has_room(cache)
            is_old = kept is not None and entry.idle_seconds > kept.total_seconds()
            if (is_crowded or is_old or not entry.folder.exists()) and entry.evict(cache):
                excess -= measures.pop(name)[1]
            elif entry.mirror and measures[name] != known.get(name):
                with suppress(Busy, OSError, BadInput, Unavailable):
                    maintain(entry.mirror)
                excess -= measures[name][1]
                measures[name] = (measures[name][0], bytes_under(entry.folder))
                excess += measures[name][1]
        (cache / "sizes.json").write_bytes(msgspec.json.encode(measures))


def _remove_abandoned(cache: Path) -> None:
    """The index of a diff is removed by its job, unless that was killed."""
    for folder in cache.glob("diff-*/"):
        entry = Entry(folder, folder / USE)
        if entry.idle_seconds > _ABANDONED_SECONDS:
            entry.evict(cache)


def _read_measures(cache: Path) -> _Measures:
    try:
        return msgspec.json.decode((cache / "sizes.json").read_bytes(), type=_Measures)
    except (OSError, msgspec.DecodeError):
        return {}


def _measure(entry: Entry, known: _Measures) -> tuple[int, int]:
    """Only what was used since is walked again, so a thousand idle mirrors cost little."""
    last_used, earlier = entry.last_used, known.get(str(entry.folder))
    if earlier and earlier[0] == last_used:
        return earlier
    return last_used, bytes_under(entry.folder)
