"""`revmend backup` and `revmend restore`: their arguments. Each imports its work when it runs."""

from typing import Annotated

import typer

from service.cli.starting import log_warnings, read_settings


def backup(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Where to write it, or - for standard output.")
    ],
) -> None:
    """Write the database to a file. The service may keep running."""
    from service.backups import back_up

    settings = read_settings()
    log_warnings(settings)
    back_up(settings, file)


def restore(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="The backup, or - for standard input.")
    ],
) -> None:
    """Load a backup into a database that holds no data."""
    from service.backups import restore_from

    settings = read_settings()
    log_warnings(settings)
    restore_from(settings, file)
