"""Checks the database and the broker, and what the database tells of workers and keys."""

from pathlib import Path
from urllib.parse import unquote

from analyzers.render.counts import counted
from analyzers.version import VERSION
from retrieval.errors import BadInput
from service.access.vault import Vault
from service.diagnosis.result import Diagnosis
from storage import schema
from storage.dashboard.runners import list_runners
from storage.database import Database


def check_database(url: str) -> Diagnosis:
    """A SQLite file that is not there yet is not opened, since that would make it."""
    if file := unmade_file(url):
        detail = f"There is none yet. `revmend serve` will make {file}."
        return Diagnosis("Database", "ok", detail)
    with Database(url) as database:
        with database.reading() as session:
            revision = schema.revision_of(database, session.connection())
        state = f"is at revision {revision}" if revision else "is empty"
        try:
            schema.require_current(database)
        except BadInput:
            return _behind(database, state)
        return Diagnosis("Database", "ok", f"It is {database}, which {state}, the newest.")


def unmade_file(url: str) -> Path | None:
    """The SQLite file that `url` names, if that is absent or has no bytes."""
    scheme, _, rest = url.partition(":///")
    name = rest.partition("?")[0]
    if not scheme.startswith("sqlite") or name in ("", ":memory:"):
        return None
    file = Path(unquote(name))
    return None if file.exists() and file.stat().st_size else file


def check_broker(url: str | None) -> Diagnosis:
    if url is None:
        detail = "None is set, so `revmend serve` runs the jobs itself."
        return Diagnosis("Broker", "not_configured", detail)
    # The embedded service is spared the import of Celery.
    from workers.jobs.broker import Broker

    Broker(url).check()
    return Diagnosis("Broker", "ok", "Redis answers.")


def check_workers(database: Database, is_required: bool) -> Diagnosis:
    """Without `is_required`, it may be an embedded service that was stopped on purpose."""
    runners = list_runners(database)
    live = [runner for runner in runners if runner.is_live]
    if not live:
        return _no_worker(is_required, has_died=bool(runners))
    if others := sorted({runner.version for runner in live} - {VERSION}):
        detail = f"One runs revmend {', '.join(others)}, but this is {VERSION}."
        return Diagnosis("Worker", "warning", detail, "Restart every process on one release.")
    slots = counted(sum(runner.slots for runner in live), "review")
    return Diagnosis("Worker", "ok", f"{len(live)} running, with room for {slots} at a time.")


def check_encryption_key(vault: Vault) -> Diagnosis:
    if vault.load() is None:
        detail = "None is needed until an App is registered on the set-up page."
        return Diagnosis("Encryption key", "not_configured", detail)
    return Diagnosis("Encryption key", "ok", "It opens the App's stored credentials.")


def _behind(database: Database, state: str) -> Diagnosis:
    detail = f"It is {database}, which {state}. revmend {VERSION} needs it migrated."
    if database.is_sqlite:
        remedy = "Run `revmend migrate`, or let `revmend serve` do it as it starts."
        return Diagnosis("Database", "warning", detail, remedy)
    return Diagnosis("Database", "failed", detail, "Run `revmend migrate`.")


def _no_worker(is_required: bool, has_died: bool) -> Diagnosis:
    if is_required:
        return Diagnosis(
            "Worker",
            "failed",
            "None is running, so reviews stay queued.",
            "Start `revmend worker` with the same REVMEND_DATABASE_URL and REVMEND_BROKER_URL.",
        )
    remedy = "Start `revmend serve`, which runs the jobs itself."
    if has_died:
        return Diagnosis("Worker", "failed", "The last one fell silent without stopping.", remedy)
    return Diagnosis("Worker", "warning", "The service is not running.", remedy)
