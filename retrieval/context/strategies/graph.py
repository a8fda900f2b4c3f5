"""The `graph` strategy: the enclosing code, then what it uses and what uses it."""

from retrieval.context.candidate import Candidate
from retrieval.context.codebase import Codebase
from retrieval.context.dependencies import Dependencies
from retrieval.context.dependents import Dependents
from retrieval.context.focus import Focus
from retrieval.context.removals import remaining_users
from retrieval.context.strategies import file


def choose(focus: Focus, codebase: Codebase) -> list[Candidate]:
    return [*file.choose(focus, codebase), *neighbours(focus, codebase)]


def neighbours(focus: Focus, codebase: Codebase) -> list[Candidate]:
    candidates = remaining_users(focus, codebase)
    facts = codebase.index.facts(focus.path)
    if facts is None:
        return candidates
    changed = [each for each in file.changed_definitions(focus, facts) if each.scope is None]
    uses = Dependencies(focus, codebase, facts, changed)
    used_by = Dependents(focus, codebase, changed)
    candidates += [
        *uses.callees(),
        *uses.overridden(),
        *used_by.callers(),
        *used_by.implementations(),
        *uses.types(),
        *uses.values(),
        *uses.other_callees(),
        *used_by.tests(),
    ]
    return sorted(candidates, key=lambda candidate: candidate.guess)
