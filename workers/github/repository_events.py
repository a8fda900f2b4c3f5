"""Reads a delivery that says that a repository has a new name, or that the App has lost some."""

from typing import Any

import msgspec

from storage.errands import NewErrand
from workers.github.address import check_repository_name
from workers.github.shapes import KnownRepository, Numbered, Repository
from workers.github.wanted import Ignored, Wanted

_REMOVING_ACTIONS = {
    "installation": "deleted",
    "installation_repositories": "removed",
    "repository": "deleted",
}
_NAMING_ACTIONS = ("created", "renamed", "transferred")
REPOSITORY_EVENTS = tuple(_REMOVING_ACTIONS)


class Removal(msgspec.Struct, frozen=True):
    """The payload of the errand `uninstall`."""

    named: tuple[str, ...]
    """In lower case. GitHub may name none."""
    is_whole: bool
    """The installation itself is gone, and its number is never given out again."""
    repository_ids: tuple[int, ...] = ()
    settled: tuple[str, ...] = ()
    """The names that earlier attempts have spared, or whose purges another errand finishes."""


class Naming(msgspec.Struct, frozen=True):
    """The payload of the errand `naming`."""

    repository_id: int
    name: str
    """In lower case."""


class _RemovalEvent(msgspec.Struct):
    installation: Numbered
    repository: Repository | None = None
    repositories: list[Repository] | None = None
    repositories_removed: list[Repository] | None = None


class _NamingEvent(msgspec.Struct):
    installation: Numbered
    repository: KnownRepository


def read_repository_event(event: str, payload: dict[str, Any]) -> Wanted | Ignored:
    """`event` is one of `REPOSITORY_EVENTS`."""
    action = str(payload.get("action"))
    if action == _REMOVING_ACTIONS[event]:
        return _on_removal(msgspec.convert(payload, _RemovalEvent), event == "installation")
    if event == "repository" and action in _NAMING_ACTIONS:
        return _on_naming(msgspec.convert(payload, _NamingEvent))
    return Ignored(f"the action {action[:60]!r} removes no repository")


def _on_removal(delivery: _RemovalEvent, is_whole: bool) -> Wanted:
    lost = [delivery.repository] if delivery.repository else []
    lost += delivery.repositories_removed or delivery.repositories or []
    for repository in lost:
        check_repository_name(repository.full_name)
    removal = Removal(
        named=tuple(repository.full_name.lower() for repository in lost),
        is_whole=is_whole,
        repository_ids=tuple(repository.id for repository in lost if repository.id),
    )
    reason = "the repositories' data will be deleted"
    return _upkeep("uninstall", delivery.installation, removal, reason)


def _on_naming(delivery: _NamingEvent) -> Wanted:
    check_repository_name(delivery.repository.full_name)
    naming = Naming(delivery.repository.id, delivery.repository.full_name.lower())
    reason = "the repository's data will follow its name"
    return _upkeep("naming", delivery.installation, naming, reason)


def _upkeep(kind: str, installation: Numbered, payload: msgspec.Struct, reason: str) -> Wanted:
    errand = NewErrand(
        kind=kind,
        # It is of no one repository, so that it outlives the purges and moves that it starts.
        repository=f"installation {installation.id}",
        installation_id=installation.id,
        payload=msgspec.to_builtins(payload),
    )
    return Wanted(reason=reason, errands=(errand,), is_upkeep=True)
