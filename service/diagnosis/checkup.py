"""Which checks run, and in what order: the quick ones of the set-up page, or all of them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from analyzers.llm.settings import ModelSettings
from service.diagnosis import machine, network
from service.diagnosis.configuration import Configuration, read_configuration
from service.diagnosis.github import APP, check_github
from service.diagnosis.host import check_admin_token, check_public_url
from service.diagnosis.model import check_embeddings, model_check
from service.diagnosis.planted import planted_defect_check
from service.diagnosis.result import Diagnosis
from service.diagnosis.running import Check, run_checks
from service.diagnosis.stores import (
    check_broker,
    check_database,
    check_encryption_key,
    check_workers,
    unmade_file,
)
from service.diagnosis.window import window_check
from service.wiring import job_settings, open_vault, secrets_of, with_registered_app
from storage.database import Database
from workers.jobs.settings import JobSettings

_PAGE_SECONDS = 15
_LOADING_SECONDS = 60
"""A local server loads the model on its first call."""


def diagnose(database: Database, jobs: JobSettings, admin_token: str) -> list[Diagnosis]:
    """From within a running service."""
    checks = [
        Check("Public URL", partial(check_public_url, jobs.public_url)),
        Check(APP, partial(check_github, jobs.github, jobs.public_url)),
        model_check(jobs.model, _PAGE_SECONDS),
        Check("Worker", partial(check_workers, database, is_required=True)),
        Check("Admin token", partial(check_admin_token, admin_token)),
    ]
    return list(run_checks(checks, jobs.secrets))


def diagnose_everything() -> Iterator[Diagnosis]:
    """From this process's environment. Nothing is changed."""
    configuration = read_configuration()
    settings = configuration.settings
    secrets = secrets_of(settings)
    jobs = job_settings(settings, secrets)

    def run(*checks: Check) -> Iterator[Diagnosis]:
        return run_checks(map(configuration.unless_unreadable, checks), secrets)

    yield from run(Check("Settings", lambda: configuration.diagnoses))
    [stored] = run(Check("Database", partial(check_database, settings.database_url)))
    yield stored
    with ExitStack() as stack:
        database = None
        if stored.state == "ok" and not unmade_file(settings.database_url):
            database = stack.enter_context(Database(settings.database_url))
        found = []
        for each in run(*_side_by_side(configuration, jobs, secrets, stored, database)):
            found.append(each)
            yield each
    answered = any(each.subject == "Model" and each.state == "ok" for each in found)
    if jobs.model:
        # One at a time, since a local server often has one slot.
        for check in _paid_checks(jobs.model, answered):
            yield from run(check)


def _side_by_side(
    configuration: Configuration,
    jobs: JobSettings,
    secrets: list[str],
    stored: Diagnosis,
    database: Database | None,
) -> Sequence[Check]:
    settings = configuration.settings
    vault = open_vault(settings, database, secrets) if database else None
    github = with_registered_app(jobs, vault).github if vault else jobs.github
    if database and vault:
        workers = partial(check_workers, database, is_required=bool(settings.broker_url))
        worker = Check("Worker", workers)
        key = Check("Encryption key", partial(check_encryption_key, vault))
    else:
        why = "Nothing has run yet." if stored.state == "ok" else "It needs the database."
        worker, key = _skipped("Worker", why), _skipped("Encryption key", why)
    if jobs.github.app_id:
        unused = "The App is in the settings, so no stored one has to be opened."
        key = Check(key.subject, partial(Diagnosis, key.subject, "not_configured", unused))
    app = Check(APP, partial(check_github, github, jobs.public_url))
    if not (vault or github.app_id or stored.state == "ok"):
        app = _skipped(APP, "One that was registered on the set-up page is in the database.")
    return [
        Check("Broker", partial(check_broker, settings.broker_url)),
        worker,
        key,
        Check("Admin token", partial(check_admin_token, settings.api_token)),
        Check("Public URL", partial(check_public_url, jobs.public_url)),
        Check("Git", machine.check_git),
        Check("Parser", machine.check_parser),
        Check("Data folder", partial(machine.check_data_folder, settings.data_dir)),
        Check("Temporary folder", machine.check_temporary_folder),
        Check("Sandbox", partial(machine.check_sandbox, jobs.terms, jobs.private_paths)),
        Check("Proxy", partial(network.check_proxies, settings)),
        Check("Certificates", network.check_certificates),
        Check("Clock", partial(network.check_clock, database, github)),
        app,
        Check("Git to GitHub", partial(network.check_git_reach, github)),
        Check("Embeddings", partial(check_embeddings, settings), _LOADING_SECONDS),
        model_check(jobs.model, _LOADING_SECONDS),
    ]


def _paid_checks(model: ModelSettings, answered: bool) -> list[Check]:
    checks = [window_check(model), planted_defect_check(model)]
    return checks if answered else [_skipped(c.subject, "It needs the model.") for c in checks]


def _skipped(subject: str, why: str) -> Check:
    return Check(subject, lambda: Diagnosis(subject, "skipped", why))
