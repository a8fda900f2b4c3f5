"""`revmend purge`: its flags and its question. It imports its work when it runs."""

import sys
from typing import Annotated

import typer

from service.cli.starting import open_database, read_settings
from service.cli.telling import tell


def purge(
    repository: Annotated[
        str, typer.Argument(metavar="REPOSITORY", help="OWNER/NAME, a URL or a folder.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete all that is stored of a repository."""
    from analyzers.render.text import harmless
    from service.cli.naming import stored_name
    from storage.retention.purges import holdings_of
    from workers.jobs.settings import JobSettings
    from workers.retention.purging import purge_repository, require_known

    settings = read_settings()
    # No more than it needs, so that a broken policy or model stands in the way of no deletion.
    jobs = JobSettings(
        data_dir=settings.data_dir, cache_dir=settings.cache_dir, github=settings.github_settings()
    )
    name = stored_name(repository, jobs.github)
    with open_database(settings) as database:
        require_known(database, jobs, name)
        if not yes:
            tell(f"Of {name}, {database} holds {holdings_of(database, name)}.")
            _confirm()
        holdings, is_done = purge_repository(database, jobs, name)
    print(harmless(f"Purged {name}: deleted {holdings}, and any mirror and index."))
    if not is_done:
        tell("Some of it is still in use. A worker, or this command again, removes the rest.")


def _confirm() -> None:
    from retrieval.errors import BadInput

    print("Delete all its data? This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise BadInput("Nothing was deleted. Answer yes, or give --yes.")
