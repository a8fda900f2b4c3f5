"""What the changed code relies on: callees, types, values and the methods that it overrides."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from retrieval.context.candidate import Candidate, Lines, runs
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.forms import definition_forms, extent, import_lines, signature
from retrieval.context.mentions import mentions, referents
from retrieval.index.targets import Target
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, CallFact, Definition, FileFacts

_MOST_TARGETS_OF_A_CALL = 2
_MOST_OF_A_KIND = 10
_MOST_OTHER_CALLEES = 6
_MOST_CALLS_TRIED = 1000
_MOST_OTHER_CALLS_TRIED = 40
_MOST_NAMES_TRIED = 150
_MOST_RANGES_TRIED = 30


class Dependencies:
    """Offers each definition once, so ask for the most useful kind first."""

    def __init__(
        self, focus: Focus, codebase: Codebase, facts: FileFacts, changed: Sequence[Definition]
    ) -> None:
        self._focus = focus
        self._codebase = codebase
        self._index = codebase.index
        self._facts = facts
        self._functions = [each for each in changed if each.kind in CALLABLE_KINDS]
        self._code_lines = sorted(focus.added.keys() - import_lines(facts))
        self._offered = {(focus.path, each.span.start) for each in changed}

    def callees(self) -> list[Candidate]:
        """What the changed lines call. First comes what no diff shows: unchanged files."""
        calls = [
            (self._name_line(call), call)
            for call in self._facts.calls
            if self._focus.places_in(Lines(call.span.start_line, call.span.end_line))
        ]
        calls.sort(key=lambda entry: entry[0] not in self._focus.added)
        found = list(self._called(calls[:_MOST_CALLS_TRIED]))
        found.sort(key=lambda entry: entry[0].path in self._codebase.changed_paths)
        return list(self._offer(found))

    def other_callees(self) -> list[Candidate]:
        """What the rest of the changed functions call, the nearest to the change first."""
        distances = {}
        for function in self._functions:
            places = self._focus.places_in(extent(function))
            for line in set(extent(function).numbers) - self._focus.added.keys():
                distances[line] = min(abs(place.start - line) for place in places)
        nearby = [call for call in self._facts.calls if call.span.start_line in distances]
        nearby.sort(key=lambda call: distances[call.span.start_line])
        calls = [(self._name_line(call), call) for call in nearby[:_MOST_OTHER_CALLS_TRIED]]
        found = (entry for entry in self._called(calls) if not entry[0].guess)
        return list(islice(self._offer(found, spare=True), _MOST_OTHER_CALLEES))

    def overridden(self) -> list[Candidate]:
        found = (
            (base, _overridden_reason(function, base.definition))
            for function in self._functions
            for base in self._index.overridden(Target(self._focus.path, function))[:2]
        )
        return list(islice(self._offer(found), _MOST_OF_A_KIND))

    def types(self) -> list[Candidate]:
        """Those that the changed lines name, then those of the changed functions' signatures."""
        ranges = [(run, None) for run in runs(self._code_lines)]
        signatures = [(signature(function), function) for function in self._functions]
        found = (
            (target, self._type_reason(target.definition, function))
            for lines, function in [*ranges[:_MOST_RANGES_TRIED], *signatures[:_MOST_RANGES_TRIED]]
            for target in self._index.types_used(self._focus.path, *lines)
        )
        return list(islice(self._offer(found), _MOST_OF_A_KIND))

    def values(self) -> list[Candidate]:
        """Constants, fields, and functions that the changed lines name without calling them."""
        source = self._index.source(self._focus.path)
        named: dict[tuple[str, ...], CallFact] = {}
        # A mention has no arguments, so for a call it would bring the wrong overload.
        called = {(call.name, call.span.start_line) for call in self._facts.calls}
        for mention in mentions(source, self._code_lines) if source else ():
            if (mention.name, mention.span.start_line) not in called:
                named.setdefault((*mention.receiver, mention.name), mention)
        found = (
            (target, f"defines {target.definition.qualified}, used on line {each.span.start_line}")
            for each in islice(named.values(), _MOST_NAMES_TRIED)
            for target in referents(self._index, self._focus.path, each)[-1:]
            if target.definition.kind not in TYPE_KINDS and target.definition.scope is None
        )
        return list(islice(self._offer(found), _MOST_OF_A_KIND))

    def _called(self, calls: Iterable[tuple[int, CallFact]]) -> Iterator[tuple[Target, str]]:
        for line, call in calls:
            targets = self._index.callees(self._focus.path, call)
            # A macro with a function's name mostly just redirects to it.
            functions = [each for each in targets if each.definition.kind != "macro"]
            for target in (functions or targets)[:_MOST_TARGETS_OF_A_CALL]:
                verb = "declares" if target.definition.kind == "prototype" else "defines"
                yield target, f"{verb} {target.definition.qualified}, called on line {line}"

    def _name_line(self, call: CallFact) -> int:
        """In a chain of calls over several lines, each starts where the chain does."""
        span = call.span
        source = self._index.source(self._focus.path)
        if source and call.receiver:
            for number in range(span.start_line, span.end_line + 1):
                if call.name in source.excerpt(number, number):
                    return number
        return span.start_line

    def _type_reason(self, type_: Definition, function: Definition | None) -> str:
        if function is not None:
            return f"defines {type_.qualified}, used in the signature of {function.name}"
        added = self._focus.added
        line = next((n for n in self._code_lines if type_.name in added[n]), None)
        return f"defines {type_.qualified}, used " + (
            f"on line {line}" if line else "by the change"
        )

    def _offer(
        self, found: Iterable[tuple[Target, str]], *, spare: bool = False
    ) -> Iterator[Candidate]:
        for target, reason in found:
            place = (target.path, target.definition.span.start)
            if place not in self._offered:
                self._offered.add(place)
                forms = definition_forms(self._index, target)
                if spare or target.guess:
                    forms = forms[:2]
                yield Candidate(target.path, reason, forms, spare=spare, guess=target.guess)


def _overridden_reason(function: Definition, base: Definition) -> str:
    if base.kind in ("prototype", "constructor") and base.qualified == function.qualified:
        return f"declares {function.qualified}, which the change touches"
    return f"{base.qualified}, which {function.qualified} overrides or implements"
