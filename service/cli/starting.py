"""What a command starts from: the operator's settings, and the database that they name."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from service.cli.telling import complain

if TYPE_CHECKING:
    from service.settings import Settings
    from storage.database import Database


def read_settings() -> "Settings":
    from service.settings import load_settings, misspelled_settings

    for warning in misspelled_settings():
        complain("warning", warning)
    return load_settings()


def log_warnings(settings: "Settings") -> None:
    """For a command that runs the service's code, whose lines would go to standard output."""
    import logging

    from service.logs import configure_logs
    from service.wiring import secrets_of

    configure_logs(secrets_of(settings), logging.WARNING)


def open_database(settings: "Settings") -> AbstractContextManager["Database"]:
    from storage.schema import current_database

    log_warnings(settings)
    settings.make_data_dir()
    return current_database(settings.database_url)


def open_existing_database(settings: "Settings") -> AbstractContextManager["Database"]:
    """For a command whose answer about a new, empty database would pass for the service's."""
    from storage.engines import require_existing

    require_existing(settings.database_url)
    return open_database(settings)
