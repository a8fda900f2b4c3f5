"""Looks for memory flaws in functions, and for the checks that a change has taken out."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Step
from analyzers.security.memory import hazards
from analyzers.security.memory.callees import Callees
from analyzers.security.memory.calls import Caller
from analyzers.security.memory.crossing import Context, Outcome
from analyzers.security.memory.declarations import Declarations
from analyzers.security.memory.frame import Frame, Protection
from analyzers.security.memory.interpreter import Interpreter
from analyzers.security.memory.site import Site
from analyzers.security.memory.values import Symbols
from retrieval.parsing import form
from retrieval.parsing.span import Span

LANGUAGES = ("c", "cpp")
LEAST_IN_A_SCAN = hazards.UNCHECKED
"""Less sure sites are worth showing only to the author of a change."""

_MOST_STEPS = 150_000
_MOST_STEPS_IN_CALLEE = 8_000
_LARGEST_CALLEE = 1_000
_MOST_CALLEE_RUNS = 400
_LARGEST_INNER_CALLEE = 250
# Following a call spends from this: by the callee's size if it is told something, else by half.
_REACH = 6
_PLAIN_CALL = 3
_SIZE_PER_REACH = 40
_UNPROTECTED = "This is no longer protected"


class _Search:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._symbols = Symbols()
        self._declarations = Declarations(program, self._symbols)
        self._callees = Callees(program, self._declarations)
        self._outcomes: dict[tuple[FunctionId, Context, int], Outcome] = {}
        self._runs_left = 0

    @property
    def has_skipped_calls(self) -> bool:
        return self._runs_left < 0

    def start(self, function: FunctionId, notes_protections: bool = False) -> Outcome:
        self._runs_left = _MOST_CALLEE_RUNS
        frame = self._frame(function)
        frame.notes_protections = notes_protections
        return self._interpreter(frame, _REACH, _MOST_STEPS).outcome(())

    def _frame(self, function: FunctionId) -> Frame:
        return Frame(self.program, self._declarations, self._symbols, function)

    def _interpreter(self, frame: Frame, reach: int, most_steps: int) -> Interpreter:
        caller = Caller(frame, self._callees, partial(self._follow, reach))
        return Interpreter(frame, caller, most_steps)

    def _follow(self, reach: int, function: FunctionId, context: Context) -> Outcome | None:
        size = self._declarations.prepared(function).size
        if context:
            left = reach - min(1 + size // _SIZE_PER_REACH, _REACH)
        else:
            left = (reach // _PLAIN_CALL - 1) * _PLAIN_CALL
        if left < 0 or size > (_LARGEST_CALLEE if reach == _REACH else _LARGEST_INNER_CALLEE):
            return None
        key = (function, context, left)
        if key not in self._outcomes:
            self._runs_left -= bool(context)
            if context and self.has_skipped_calls:
                return None
            # The callee's symbols are its own, so it must not move those of its caller's paths.
            latest = self._symbols.latest
            interpreter = self._interpreter(self._frame(function), left, _MOST_STEPS_IN_CALLEE)
            self._outcomes[key] = interpreter.outcome(context)
            self._symbols.latest = latest
        outcome = self._outcomes[key]
        return outcome if outcome.is_complete else None


def find(program: Program, functions: Sequence[FunctionId]) -> tuple[list[Site], dict[str, str]]:
    """The flaws in these functions, and those that they cause in callees. Then limits, by path."""
    search = _Search(program)
    sites: list[Site] = []
    limits: dict[str, str] = {}
    for function in functions:
        if not function.position or program.language(function.path) not in LANGUAGES:
            continue
        outcome, name = search.start(function), program.function(function).name
        sites += outcome.sites
        if not outcome.is_complete:
            limits[function.path] = f"{name} is too large for the memory checks"
        elif search.has_skipped_calls:
            limits.setdefault(
                function.path, f"the memory checks did not follow all calls of {name}"
            )
    return _surest(sites), limits


def lost_checks(
    head: Program, base: Program, pairs: Sequence[tuple[FunctionId, FunctionId]]
) -> list[Site]:
    """The accesses that a test protected in the base, where the head has lost that test.

    Each pair is one function, in the head and in the base.
    """
    new_search, old_search = _Search(head), _Search(base)
    sites: list[Site] = []
    for new, old in pairs:
        if not new.position or head.language(new.path) not in LANGUAGES:
            continue
        # The test of a value that has become a parameter has moved to the callers.
        passed = _parameters(head, new) - _parameters(base, old)
        gone = _tests_of(base, old) - _tests_of(head, new)
        if gone := Counter(test for test in gone if passed.isdisjoint(re.findall(r"\w+", test))):
            before, after = _protections(old_search, old), _protections(new_search, new)
            lost: dict[Span, Site] = {}
            for key, now in after.items():
                then = before.get(key)
                guard = then.guard if then and then.tests & ~now.tests else None
                if guard and (test := _code(base, old, guard)) in gone:
                    lost.setdefault(guard, _unprotected(new, now, key[1], test))
            sites += lost.values()
    return _surest(sites)


def _parameters(program: Program, function: FunctionId) -> set[str]:
    return {each.name for each in program.function(function).parameters}


def _code(program: Program, function: FunctionId, span: Span) -> str:
    return " ".join(program.text(function.path, span).split())


def _tests_of(program: Program, function: FunctionId) -> Counter[str]:
    """Calls count, since a macro or a helper may make the test."""
    blocks = program.function(function).blocks
    steps = [step for block in blocks for step in (*block.instructions, block.exit)]
    spans = {step.span for step in steps if isinstance(step, form.Branch | form.Call)}
    return Counter(_code(program, function, span) for span in spans)


def _protections(search: _Search, function: FunctionId) -> dict[tuple[str, str], Protection]:
    """For each rule and piece of code, its least protected occurrence."""
    protections = search.start(function, notes_protections=True).protections
    weakest: dict[tuple[str, str], Protection] = {}
    for each in sorted(protections, key=lambda protection: protection.span):
        key = (each.rule, _code(search.program, function, each.span))
        if key not in weakest or weakest[key].tests & ~each.tests:
            weakest[key] = each
    return weakest


def _unprotected(function: FunctionId, access: Protection, code: str, test: str) -> Site:
    return Site(
        rule=access.rule,
        function=function,
        span=access.span,
        confidence=hazards.UNCHECKED,
        detail=f"`{code}` was protected by the test `{test}`, which this change takes out.",
        steps=(Step(function.path, access.span, _UNPROTECTED),),
    )


def _surest(sites: Iterable[Site]) -> list[Site]:
    """One site for each rule and line, and one for all the uses of one wrong index."""
    found: dict[tuple[str, FunctionId, object], Site] = {}
    for site in sorted(sites, key=lambda each: each.span):
        *causes, last = site.steps
        is_index = site.rule == "unchecked-index" and last.note != _UNPROTECTED
        key = (site.rule, site.function, (*causes, last.note) if is_index else site.span.start_line)
        if key not in found or site.confidence > found[key].confidence:
            found[key] = site
    return list(found.values())
