"""What one check of the set-up found."""

import re
from dataclasses import dataclass
from typing import Literal

State = Literal["ok", "warning", "failed", "not_configured", "skipped"]
"""With a `warning`, reviews still work. A check is `skipped` when what it builds on is missing."""

_LAST_SENTENCE = re.compile(r"(.*\.) ([A-Z].*)", re.DOTALL)


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    state: State
    detail: str
    remedy: str = ""
    link: str | None = None
    """A page on GitHub where the remedy is carried out."""
    is_overdue: bool = False
    """The check was given up, and its thread still waits."""


def failure(subject: str, error: Exception | str) -> Diagnosis:
    """From one of revmend's own errors, whose last sentence is the remedy."""
    if parts := _LAST_SENTENCE.fullmatch(str(error)):
        return Diagnosis(subject, "failed", parts[1], parts[2])
    return Diagnosis(subject, "failed", "It cannot be used.", str(error))
