"""Moves all that is encrypted to the first key, so that the others can go."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal

from service.access.vault import Vault
from storage.app_credentials import replace_sealed_app, sealed_apps
from storage.sealed_diffs import replace_sealed_diff, sealed_diffs

Outcome = Literal["moved", "already there", "unreadable"]


def reseal_everything(vault: Vault) -> Counter[Outcome]:
    """Each item in a transaction of its own: the service goes on, and this can be repeated."""
    tally = reseal_apps(vault)
    for review_id, sealed in sealed_diffs(vault.database):
        tally[_reseal(vault, sealed, partial(replace_sealed_diff, vault.database, review_id))] += 1
    return tally


def reseal_apps(vault: Vault) -> Counter[Outcome]:
    """Also those of a GitHub that is not the present one."""
    store = partial(replace_sealed_app, vault.database)
    return Counter(_reseal(vault, sealed, store) for sealed in sealed_apps(vault.database))


def _reseal(vault: Vault, sealed: str, store: Callable[[str, str], object]) -> Outcome:
    if vault.is_under_first_key(sealed):
        return "already there"
    plain = vault.unseal(sealed)
    if plain is None:
        return "unreadable"
    store(sealed, vault.seal(plain))
    return "moved"
