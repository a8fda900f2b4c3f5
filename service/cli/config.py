"""`revmend config`: its commands and flags. Each imports its work when it runs."""

from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from service.cli.starting import read_settings

app = typer.Typer(
    help="Check a repository's config, or the operator's policy.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def check(
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PATH]",
            help="A config file, or the folder of a .revmend.toml (default: this repository).",
        ),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The operator's policy (default: REVMEND_POLICY)."),
    ] = None,
    repository: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Apply and show the policy's terms for this repository."),
    ] = None,
) -> None:
    """Name every mistake, and print the settings that would apply.

    Exit codes: 0 no mistake; 2 a mistake, or nothing to check.
    """
    from service.cli.config_check import check_files

    check_files(path, policy, repository, read_settings())


@app.command()
def schema() -> None:
    """Print the JSON Schema of .revmend.toml."""
    file = resources.files("analyzers.configuration").joinpath("revmend.schema.json")
    print(file.read_text("utf-8"), end="")
