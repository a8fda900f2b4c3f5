"""`revmend rotate`: its commands and flags. Each imports its work when it runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retrieval.errors import BadInput
from service.cli.exits import EXIT_FINDING
from service.cli.starting import open_database, open_existing_database, read_settings
from service.cli.telling import complain

if TYPE_CHECKING:
    from service.access.app_secrets import StoredApp

app = typer.Typer(
    help="Replace the stored App's secrets, or the encryption key.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_FILE = typer.Argument(metavar="FILE", help="It holds the new one. - is standard input.")


@app.command("private-key")
def private_key(file: Annotated[str, _FILE]) -> None:
    """Store a new private key, once GitHub has accepted it."""
    key = _read_secret(file)
    with _stored_app() as stored:
        stored.replace_private_key(key)
    print("The new private key is in use. Delete the old one on GitHub.")


@app.command("client-secret")
def client_secret(file: Annotated[str, _FILE]) -> None:
    """Store a new client secret."""
    secret = _read_secret(file)
    with _stored_app() as stored:
        stored.replace_client_secret(secret)
    print("The new client secret is in use. Sign in with GitHub, then delete the old one there.")


@app.command("webhook-secret")
def webhook_secret(
    file: Annotated[str | None, _FILE] = None,
    finish: Annotated[bool, typer.Option("--finish", help="Stop accepting the old one.")] = False,
) -> None:
    """Accept a new webhook secret beside the old one."""
    if finish == (file is not None):
        raise BadInput("Give either FILE, to begin the change, or --finish, to end it.")
    with _stored_app() as stored:
        if file is None:
            stored.drop_previous_webhook_secret()
            print("Only the new webhook secret is accepted.")
        else:
            stored.add_webhook_secret(_read_secret(file))
            print("The new secret is accepted. Give it to GitHub, then run this with --finish.")


@app.command("encryption-keys")
def encryption_keys() -> None:
    """Encrypt all that is stored under the first key. Exit with 1 if no key opens some of it."""
    from analyzers.render.counts import counted
    from service.access.resealing import reseal_everything
    from service.wiring import open_vault

    settings = read_settings()
    with open_existing_database(settings) as database:
        tally = reseal_everything(open_vault(settings, database, []))
    print(f"Moved {counted(tally['moved'], 'item')} to the first key.")
    if tally["unreadable"]:
        complain(
            "warning",
            f"No key here opens {counted(tally['unreadable'], 'item')}. Add the key of their time"
            " after the first, and run this again. If it is lost, see docs/rotation.md.",
        )
        raise typer.Exit(EXIT_FINDING)
    print("Nothing in the database needs another key. Backups made before now still do.")
    if not tally["moved"]:
        complain(
            "warning",
            "Nothing had to move. Before you remove a key, see that the new one is first.",
        )


@contextmanager
def _stored_app() -> Iterator["StoredApp"]:
    from service.access.app_secrets import StoredApp
    from service.wiring import open_vault

    settings = read_settings()
    with open_database(settings) as database:
        yield StoredApp(open_vault(settings, database, []), settings.github_settings())


def _read_secret(file: str) -> str:
    """Never an argument itself, which other users and the shell's history would see."""
    from retrieval.change.decoding import decode

    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        # The name stays out of the message, since it may be the secret.
        raise BadInput(
            f"Cannot read FILE ({error.strerror}). Name a file that holds the secret, or -."
        ) from None
    if secret := decode(content).text.strip():
        return secret
    raise BadInput("FILE is empty, so nothing was changed. Write the new secret into it.")
