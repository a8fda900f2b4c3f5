"""The rules' entries, for `revmend explain` and for the docs."""

import textwrap
from collections.abc import Sequence

from analyzers.security.specs.schema import Rule

_WIDTH = 100


def rule_list(rules: Sequence[Rule]) -> str:
    width = max(len(rule.id) for rule in rules)
    return "".join(
        f"{rule.id:<{width}}  {f'CWE-{rule.cwe}':<8}  {rule.severity:<8}  {rule.title}\n"
        for rule in rules
    )


def rules_as_text(rules: Sequence[Rule]) -> str:
    entries = []
    for rule in rules:
        heading = f"{rule.id} (CWE-{rule.cwe}, {rule.severity})\n{rule.title}"
        parts = [_wrapped(f"{label}: {text}") for label, text in _parts(rule)]
        closing = f"To suppress one finding, comment: revmend: ignore[{rule.id}] REASON"
        entries.append("\n\n".join([heading, *parts, closing]) + "\n")
    return "\n".join(entries)


def rules_as_markdown(rules: Sequence[Rule]) -> str:
    entries = []
    for rule in rules:
        heading = f"### {rule.id}\n\n{rule.title}. CWE-{rule.cwe}, {rule.severity}.\n"
        parts = [_wrapped(f"- **{label}:** {text}", "  ") for label, text in _parts(rule)]
        entries.append("\n".join([heading, *parts]) + "\n")
    return "\n".join(entries)


def _parts(rule: Rule) -> list[tuple[str, str]]:
    return [("Cause", rule.cause), ("Consequence", rule.consequence), ("Remedy", rule.habit)]


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)
