"""Other tools' findings, as they enter a review or a scan."""

from dataclasses import dataclass

from analyzers.report import Finding


@dataclass(frozen=True)
class Imported:
    findings: tuple[Finding, ...] = ()
    """Their paths are as the tool wrote them, and they have no fingerprints yet."""
    notes: tuple[str, ...] = ()


NOTHING_IMPORTED = Imported()
