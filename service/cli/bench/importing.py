"""`bench import`: prints a dataset, with all that was gathered even if GitHub fails partway."""

import json
from collections.abc import Sequence
from itertools import islice

from analyzers.render.counts import counted
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.mirror import mirrors_folder
from retrieval.snapshots.mirrors import Mirrors
from scoring.aacr.importing import Importer
from scoring.aacr.records import Record, record_to_json
from service.cli.exits import EXIT_PARTIAL
from service.cli.output import write
from service.cli.starting import read_settings
from service.cli.telling import complain, tell
from workers.github.address import web_url
from workers.github.history import History
from workers.github.settings import GitHubSettings
from workers.jobs.request import repository_name


def print_dataset(repository: str, limit: int, ignored_users: Sequence[str]) -> int:
    """Gives the exit code."""
    settings = read_settings()
    github_settings = settings.github_settings_of_a_command()
    owner, name = _owner_and_name(repository, github_settings)
    records: list[Record] = []
    code = 0
    with History(github_settings) as github:
        importer = Importer(
            github=github,
            mirrors=Mirrors(mirrors_folder(settings.cache_dir), settings.cache_bytes),
            ignored_users={user.lower() for user in ignored_users},
            tell=tell,
        )
        try:
            for found in islice(importer.pull_requests(owner, name), limit):
                records += found
                comments = sum(len(record.comments) for record in found)
                tell(f"{found[0].pull}: {counted(comments, 'comment')}.")
        except (BadInput, Unavailable) as error:
            if not records:
                raise
            complain("error", f"The dataset stops here. {error}")
            code = EXIT_PARTIAL
    if not records:
        raise BadInput(
            f"In {owner}/{name}, nobody but authors and bots has commented on lines of a pull "
            "request. Import another repository."
        )
    write(json.dumps(list(map(record_to_json, records)), indent=2, ensure_ascii=False) + "\n")
    return code


def _owner_and_name(repository: str, settings: GitHubSettings) -> tuple[str, str]:
    parts = repository_name(repository.strip(), settings).split("/")
    if len(parts) != 2 or not all(parts):
        raise BadInput(
            f"Give the repository as OWNER/NAME, or as its address on {web_url(settings)}. "
            "For another GitHub, set REVMEND_GITHUB_URL."
        )
    return parts[0], parts[1]
