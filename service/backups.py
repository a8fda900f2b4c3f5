"""Takes a backup to its file and back, and tells the operator what is left to do."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from retrieval.errors import BadInput
from service.access.vault import Vault, WrongKey
from service.cli.telling import complain, tell
from service.settings import Settings
from service.wiring import open_vault
from storage.app_credentials import githubs_with_an_app
from storage.backup.archive import GZIP_MAGIC
from storage.backup.restoring import restore_backup
from storage.backup.saving import save_backup
from storage.database import Database
from storage.tokens import list_tokens

_STREAM = "-"
_KEYS = "REVMEND_ENCRYPTION_KEYS, or else the file encryption-keys in the data folder"


def back_up(settings: Settings, name: str) -> None:
    target = _standard_output() if name == _STREAM else _replacing(Path(name))
    with target as file, Database(settings.database_url) as database:
        header = save_backup(database, file)
    tell(f"Backed up {database}, at revision {header.revision}.")
    tell(f"The encryption key is not in the backup. Keep a copy of it elsewhere: {_KEYS}.")


def restore_from(settings: Settings, name: str) -> None:
    source = _standard_input() if name == _STREAM else Path(name).open("rb")  # noqa: SIM115
    settings.make_data_dir()
    with source as file, Database(settings.database_url) as database:
        header = restore_backup(database, file)
        tell(f"Restored the backup of {header.created_at:%Y-%m-%d %H:%M} UTC into {database}.")
        tell("Purge again any repository that was purged since then.")
        if active := [token.name for token, state in list_tokens(database) if state == "active"]:
            tell(f"These tokens work, even if they were revoked since: {', '.join(active)}.")
        _check_keys(open_vault(settings, database, []))


def _check_keys(vault: Vault) -> None:
    try:
        if vault.load():
            tell("The App's keys are those of that time. Store again any that was rotated since.")
        elif others := githubs_with_an_app(vault.database):
            complain(
                "warning",
                f"The backup's App is on {', '.join(others)}, not on {vault.github_url}. Set"
                " REVMEND_GITHUB_URL to that, and give the service the key of that time.",
            )
    except WrongKey:
        complain(
            "warning",
            "No key here opens the GitHub App's stored credentials. Before you start the service,"
            f" put the key of that time into {_KEYS}. If it is lost, register the App again.",
        )


def _standard_input() -> nullcontext[IO[bytes]]:
    if sys.stdin.isatty():
        raise BadInput("Standard input is a terminal. Add `< FILE`, and with docker compose -T.")
    return nullcontext(sys.stdin.buffer)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        raise BadInput("Standard output is a terminal. Add `> FILE`, and with docker compose -T.")
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def _replacing(given: Path) -> Iterator[IO[bytes]]:
    """The file appears whole, with mode 0600, or an earlier one stays."""
    path = given.resolve()
    try:
        if path.exists() and not _is_replaceable(path):
            raise BadInput(
                f"{given} exists and is no backup, so it was left alone. Name another file, or -"
                " for standard output."
            )
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".revmend-backup-")
        draft = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(
            f"Cannot write {given} ({error.strerror}). Name a file in a folder that exists, has"
            " room, and that this user may write to."
        ) from None
    _sync_folder(path.parent)


def _is_replaceable(path: Path) -> bool:
    """A slip must not overwrite the database, or its key."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(GZIP_MAGIC)) in (GZIP_MAGIC, b"")


def _sync_folder(folder: Path) -> None:
    # Some network file systems cannot, and a folder may be closed to reading.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
