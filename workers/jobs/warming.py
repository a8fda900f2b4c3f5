"""Indexes a default branch after a push, so that the next review finds it parsed."""

import threading

import structlog

from analyzers.ports import Cancelled
from retrieval.errors import BadInput, Unavailable
from retrieval.index.index import Index
from retrieval.index.store import store_folder
from retrieval.snapshots.commit import CommitSnapshot
from storage.database import Database
from storage.warm_ups import take_warm_up
from workers.jobs.resources import Resources

log = structlog.get_logger()


def warm_next(database: Database, resources: Resources, stopping: threading.Event) -> bool:
    """False if no repository was waiting."""
    wanted = take_warm_up(database)
    if wanted is None:
        return False

    def stop_if_asked(done: int, total: int) -> None:
        if stopping.is_set():
            raise Cancelled("the process is stopping")

    folder = store_folder(resources.settings.cache_dir, wanted.repository.lower())
    try:
        remote = resources.github.remote(wanted.repository, wanted.installation_id)
        with (
            resources.mirrors.fetch(remote, ["HEAD"]) as fetched,
            resources.open_store(folder) as store,
        ):
            head = CommitSnapshot(fetched.repository, fetched.commits[0])
            summary = Index(head, store).load_all(stop_if_asked)
    except (BadInput, Unavailable, Cancelled) as error:
        log.warning("index not warmed", repository=wanted.repository, cause=str(error))
    else:
        log.info("index warmed", repository=wanted.repository, parsed=summary.parsed)
    return True
