"""One round of retention in the database. Every worker makes them, and none waits for another."""

import threading
from datetime import timedelta

import structlog

from storage.database import Database
from storage.retention.expiry import expire_reviews
from storage.retention.pruning import empty_failed_errands, prune_logs
from workers.jobs.settings import JobSettings

log = structlog.get_logger()

PAUSE_SECONDS = 0.02
"""Between transactions that delete, since SQLite has no queue for those who wait to write."""


def apply_retention(database: Database, settings: JobSettings, stopping: threading.Event) -> None:
    for _ in prune_logs(database):
        if stopping.wait(PAUSE_SECONDS):
            return
    if settings.retention is not None:
        _expire(database, settings.retention, stopping)


def _expire(database: Database, kept: timedelta, stopping: threading.Event) -> None:
    empty_failed_errands(database, kept)
    expired = set()
    for review_id in expire_reviews(database, kept):
        expired.add(review_id)
        if stopping.wait(PAUSE_SECONDS):
            break
    if expired:
        log.info("content expired", reviews=len(expired))
        database.empty_log()
