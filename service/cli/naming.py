"""Reads a repository's name as it is given on the command line."""

from pathlib import Path

from workers.github.settings import GitHubSettings
from workers.jobs.request import repository_name


def stored_name(given: str, github: GitHubSettings) -> str:
    """`a/b` is always a repository on GitHub, so a folder with such a name is `./a/b`."""
    is_on_a_host = "://" in given or given.rstrip("/").count("/") == 1
    is_path = given.startswith(("/", "./", "../"))
    if is_path or (given and not is_on_a_host and Path(given).is_dir()):
        return str(Path(given).resolve())
    return repository_name(given, github)
