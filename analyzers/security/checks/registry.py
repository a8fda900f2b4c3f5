"""The static checks. A new one is a module and a line here."""

from analyzers.security.checks import contracts, flows, memory, secrets, workflows
from analyzers.security.checks.check import Check

CHECKS: tuple[Check, ...] = (
    flows.CHECK,
    memory.CHECK,
    secrets.CHECK,
    workflows.CHECK,
    contracts.CHECK,
)
