"""`revmend token`: its commands and flags. Each imports its work when it runs."""

import json
from typing import Annotated, Any, Literal

import typer

from service.cli.flags import PlainFormatOption
from service.cli.starting import open_database, read_settings
from service.cli.telling import tell

app = typer.Typer(
    help="Create, list and revoke API tokens.", no_args_is_help=True, rich_markup_mode=None
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Who or what holds the token.")]


@app.command()
def create(
    name: Name,
    role: Annotated[
        Literal["admin", "submit", "read"],
        typer.Option(help="submit may also start reviews and give verdicts; admin may do all."),
    ] = "read",
    repository: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Limit it to OWNER/NAME, OWNER/*, a URL or an absolute path. Repeatable.",
        ),
    ] = None,
    expires: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="How long it lasts: 90d, 12h, 30m (default: for ever)."),
    ] = None,
) -> None:
    """Print a new token. It is shown only this once."""
    from service.access.issuing import issue_token, read_new_token

    settings = read_settings()
    new = read_new_token(name, role, repository or (), expires, settings.github_settings())
    with open_database(settings) as database:
        print(issue_token(database, new))
        tell(f"Created {name}, with the role {role}, in {database}.")


@app.command("list")
def list_all(format: PlainFormatOption = "text") -> None:
    """List the tokens, with the expired and the revoked ones."""
    from storage.tokens import list_tokens

    with open_database(read_settings()) as database:
        tokens = [
            {
                "name": token.name,
                "role": token.role,
                "state": state,
                "created_at": token.created_at.isoformat(timespec="seconds"),
                "expires_at": token.expires_at and token.expires_at.isoformat(timespec="seconds"),
                "repositories": token.repositories,
            }
            for token, state in list_tokens(database)
        ]
    if format == "json":
        print(json.dumps({"tokens": tokens}, indent=2))
    elif tokens:
        _print_table(tokens)
    else:
        tell("There is no token yet. `revmend token create NAME` makes one.")


@app.command()
def revoke(name: Name) -> None:
    """Stop a token from working, and end its sessions."""
    from storage.tokens import revoke_token

    with open_database(read_settings()) as database:
        revoke_token(database, name)
    print(f"Revoked {name}.")


def _print_table(tokens: list[dict[str, Any]]) -> None:
    from analyzers.render.text import harmless

    rows = [("NAME", "ROLE", "STATE", "CREATED", "EXPIRES", "REPOSITORIES")]
    for token in tokens:
        created, expires = _minute(token["created_at"]), _minute(token["expires_at"])
        where = harmless(", ".join(token["repositories"] or ["all"]))
        rows.append((token["name"], token["role"], token["state"], created, expires, where))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _minute(time: str | None) -> str:
    return f"{time[:10]} {time[11:16]} UTC" if time else "never"
