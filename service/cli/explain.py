"""`revmend explain`: what the rules find, why it matters and how to avoid it."""

import difflib
import re
from typing import Literal

from analyzers.render.rules import rule_list, rules_as_markdown, rules_as_text
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Rule
from retrieval.errors import BadInput
from service.cli.output import write
from service.settings import Settings


def print_explanation(
    wanted: str | None, format: Literal["text", "markdown"], settings: Settings
) -> None:
    known = sorted(rules_of(settings.policy().specs).values(), key=lambda rule: rule.id)
    rules = known if wanted is None else _matching(wanted, known)
    if format == "markdown":
        write(rules_as_markdown(rules))
    else:
        write(rule_list(rules) if wanted is None else rules_as_text(rules))


def _matching(wanted: str, known: list[Rule]) -> list[Rule]:
    name = re.sub(r"[\s_]+", "-", wanted.strip().lower())
    number = re.sub(r"^(cwe-?)?0*", "", name)
    if found := [rule for rule in known if name == rule.id or number == str(rule.cwe)]:
        return found
    if name.startswith("model-") or "/" in name:
        raise BadInput(f"{wanted!r} comes from a model or another tool. Its finding explains it.")
    ids = [rule.id for rule in known]
    likely = [each for each in ids if name and name in each] or difflib.get_close_matches(name, ids)
    remedy = (
        f"Did you mean {' or '.join(likely[:3])}?" if likely else "`revmend explain` lists them."
    )
    raise BadInput(f"There is no rule {wanted!r}. {remedy}")
