"""Checks the settings, and saves those that are sound for the other checks."""

import os
import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from retrieval.errors import BadInput
from service.diagnosis.result import Diagnosis, failure
from service.diagnosis.running import Check
from service.settings import PREFIX, Settings, load_settings, misspelled_settings
from workers.github.address import web_url

_SUBJECT = "Settings"
# A family is left out whole: without its URL, a model's key would go to the default provider.
_FAMILY = re.compile(rf"\b{PREFIX}([A-Z]+)")
_NEEDED_FAMILIES = {
    "Database": ("DATABASE", "DATA"),
    "Broker": ("BROKER",),
    "Encryption key": ("ENCRYPTION",),
    "Admin token": ("API",),
    "Public URL": ("PUBLIC",),
    "Data folder": ("DATA",),
    "Sandbox": ("POLICY",),
    "Clock": ("GITHUB",),
    "GitHub App": ("GITHUB",),
    "Git to GitHub": ("GITHUB",),
    "Embeddings": ("EMBEDDING",),
    "Model": ("MODEL",),
}


@dataclass(frozen=True)
class Configuration:
    settings: Settings
    diagnoses: list[Diagnosis]
    unreadable: Set[str]
    """The families of variables that `settings` was read without, such as MODEL."""

    def unless_unreadable(self, check: Check) -> Check:
        for family in _NEEDED_FAMILIES.get(check.subject, ()):
            if family in self.unreadable:
                why = f"It needs the {PREFIX}{family} settings."
                return replace(check, run=partial(Diagnosis, check.subject, "skipped", why))
        return check


def read_configuration() -> Configuration:
    diagnoses = [
        Diagnosis(_SUBJECT, "warning", warning, "Rename the variable, or unset it.")
        for warning in misspelled_settings()
    ]
    unreadable: set[str] = set()
    while True:
        try:
            with _without(unreadable):
                settings = _load_whole()
        except BadInput as error:
            named = set(_FAMILY.findall(str(error)))
            if named <= unreadable:
                raise
            unreadable |= named
            diagnoses += map(_refusal, str(error).splitlines())
        else:
            sound = Diagnosis(_SUBJECT, "ok", "They are valid.")
            return Configuration(settings, diagnoses or [sound], unreadable)


def _load_whole() -> Settings:
    """With the files that the settings name."""
    settings = load_settings()
    web_url(settings.github_settings())
    settings.terms()
    settings.policy()
    return settings


def _refusal(problem: str) -> Diagnosis:
    diagnosis = failure(_SUBJECT, problem)
    if diagnosis.remedy != problem:
        return diagnosis
    return Diagnosis(_SUBJECT, "failed", problem, "Correct it: see docs/configuration.md.")


@contextmanager
def _without(families: Set[str]) -> Iterator[None]:
    names = [
        name
        for name in os.environ
        if (family := _FAMILY.match(name.upper())) and family[1] in families
    ]
    removed = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(removed)
