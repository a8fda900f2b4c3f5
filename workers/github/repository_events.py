"""Reads a delivery that says that the App has lost repositories."""

from typing import Any

import msgspec

from storage.errands import NewErrand
from workers.github.address import check_repository_name
from workers.github.shapes import Numbered, Repository
from workers.github.wanted import Ignored, Wanted

_REMOVING_ACTIONS = {
    "installation": "deleted",
    "installation_repositories": "removed",
    "repository": "deleted",
}
REMOVAL_EVENTS = tuple(_REMOVING_ACTIONS)


class Removal(msgspec.Struct, frozen=True):
    """The payload of the errand `uninstall`."""

    named: tuple[str, ...]
    """In lower case. GitHub may name none."""
    is_whole: bool
    """The installation itself is gone, and its number is never given out again."""
    checked_to: str = ""
    """The repositories are gone through by name, and those up to this one are done."""


class _Event(msgspec.Struct):
    installation: Numbered
    repository: Repository | None = None
    repositories: list[Repository] | None = None
    repositories_removed: list[Repository] | None = None


def read_removal_event(event: str, payload: dict[str, Any]) -> Wanted | Ignored:
    """`event` is one of `REMOVAL_EVENTS`."""
    action = str(payload.get("action"))
    if action != _REMOVING_ACTIONS[event]:
        return Ignored(f"the action {action[:60]!r} removes no repository")
    delivery = msgspec.convert(payload, _Event)
    lost = [delivery.repository] if delivery.repository else []
    lost += delivery.repositories_removed or delivery.repositories or []
    for repository in lost:
        check_repository_name(repository.full_name)
    named = tuple(repository.full_name.lower() for repository in lost)
    errand = NewErrand(
        kind="uninstall",
        # It is of no one repository, so that it outlives the purges that it starts.
        repository=f"installation {delivery.installation.id}",
        installation_id=delivery.installation.id,
        payload=msgspec.to_builtins(Removal(named, is_whole=event == "installation")),
    )
    return Wanted(reason="the repositories' data will be deleted", errands=(errand,), deletes=True)
