"""Where the `bench` commands get their repositories."""

from retrieval.snapshots.mirror import mirrors_folder
from retrieval.snapshots.mirrors import Mirrors
from scoring.repositories import Repositories
from service.settings import Settings
from workers.github.address import web_url
from workers.jobs.request import is_on_github


def repositories_at(template: str | None, settings: Settings) -> Repositories:
    github = settings.github_settings()
    return Repositories(
        template=template or web_url(github) + "/{owner}/{name}.git",
        mirrors=Mirrors(mirrors_folder(settings.cache_dir), settings.cache_bytes),
        token_for=lambda url: github.token if is_on_github(url, github) else None,
    )
