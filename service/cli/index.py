"""`revmend index`: parses a whole snapshot into the store."""

import json
import time
from dataclasses import asdict
from pathlib import Path

from analyzers.render.counts import counted
from retrieval.cache.tidying import tidy_cache
from retrieval.change.decoding import printable
from retrieval.index.files import LoadSummary
from retrieval.index.index import Index
from retrieval.index.store import IndexStore, store_folder
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from service.cli.flags import PlainFormat
from service.cli.output import progress_line, write
from service.cli.selection import current_files
from service.settings import Settings


def print_index(
    folder: str | None, revision: str | None, format: PlainFormat, settings: Settings
) -> None:
    started = time.perf_counter()
    with (
        progress_line("index") as progress,
        GitRepository.open(Path(folder or Path.cwd())) as repository,
        IndexStore(store_folder(settings.cache_dir, str(repository.git_dir))) as store,
    ):
        snapshot = (
            current_files(repository, settings)
            if revision is None
            else CommitSnapshot(repository, repository.resolve(revision))
        )
        index = Index(snapshot, store)
        summary = index.load_all(lambda done, total: progress("index", done, total))
    tidy_cache(settings.cache_dir, settings.cache_bytes)
    failures = {printable(path): cause for path, cause in sorted(index.failures.items())}
    if format == "json":
        write(json.dumps({**asdict(summary), "failures": failures}, indent=2) + "\n")
    else:
        write(_as_text(summary, failures, time.perf_counter() - started))


def _as_text(summary: LoadSummary, failures: dict[str, str], seconds: float) -> str:
    from analyzers.render.text import harmless

    if not summary.languages:
        return "No file is in a known language. Such files are reviewed from their diffs.\n"
    by_size = sorted(summary.languages.items(), key=lambda item: (-item[1], item[0]))
    lines = [
        *(f"{name:<12}{counted(count, 'file'):>13}" for name, count in by_size),
        *(harmless(f"not indexed: {path}: {cause}") for path, cause in failures.items()),
        f"Parsed {counted(summary.parsed, 'file')}, reused {summary.reused:,}, in {seconds:.1f} s.",
    ]
    return "\n".join(lines) + "\n"
