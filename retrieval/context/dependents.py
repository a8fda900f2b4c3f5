"""What relies on the changed code: callers, implementations and tests."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from retrieval.change.names import file_name
from retrieval.change.path_kinds import is_test_path
from retrieval.context.candidate import Candidate, Lines
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus
from retrieval.context.forms import definition_forms, signature, use_forms
from retrieval.index.layout import nearest_first
from retrieval.index.targets import CallSite, Target
from retrieval.lazy import cached_property
from retrieval.parsing.facts import CALLABLE_KINDS, Definition

_MOST_FUNCTIONS = 8
_CALLERS_OF_A_FUNCTION = 3
_CALLERS_OF_A_NEW_SIGNATURE = 6
_MOST_CALLERS = 10
_MOST_TESTS = 2
_MOST_IMPLEMENTATIONS = 4
_MOST_FILES_SEARCHED = 15


class Dependents:
    def __init__(self, focus: Focus, codebase: Codebase, changed: Sequence[Definition]) -> None:
        self._focus = focus
        self._codebase = codebase
        self._index = codebase.index
        functions = [each for each in changed if each.kind in CALLABLE_KINDS]
        # A change can break the callers of an old function, most of all through its signature.
        functions.sort(key=lambda each: (self._is_new(each), not self._has_new_signature(each)))
        self._functions = functions[:_MOST_FUNCTIONS]

    def callers(self) -> list[Candidate]:
        """Every function's best caller comes before any function's second."""
        in_a_test = is_test_path(self._focus.path)
        groups = []
        for function, sites in self._sites:
            altered = self._has_new_signature(function) and not self._is_new(function)
            most = _CALLERS_OF_A_NEW_SIGNATURE if altered else _CALLERS_OF_A_FUNCTION
            wanted = [site for site in sites if in_a_test or not is_test_path(site.path)]
            groups.append(self._direct_or_not(function, _varied(wanted), most))
        return _interleaved(groups)[:_MOST_CALLERS]

    def tests(self) -> list[Candidate]:
        if is_test_path(self._focus.path):
            return []
        groups = [
            [
                _caller(site, f"tests {function.qualified}", spare=True)
                for site in _varied([site for site in sites if is_test_path(site.path)])
                if self._is_direct(site, function)
            ]
            for function, sites in self._sites
        ]
        return _interleaved(groups)[:_MOST_TESTS]

    def implementations(self) -> list[Candidate]:
        """The methods that must keep up with a changed signature."""
        found = (
            Candidate(
                method.path,
                f"{method.definition.qualified} {relation} {function.qualified}",
                definition_forms(self._index, method),
            )
            for function in self._functions
            if function.owner and function.kind != "constructor"
            if self._has_new_signature(function)
            for method, relation in self._overriding(Target(self._focus.path, function))
        )
        return list(islice(found, _MOST_IMPLEMENTATIONS))

    @cached_property
    def _sites(self) -> list[tuple[Definition, list[CallSite]]]:
        return [(function, self._unseen_calls(function)) for function in self._functions]

    def _unseen_calls(self, function: Definition) -> list[CallSite]:
        """Its calls, but for those in the unit's own hunks and in itself."""
        path, shown = self._focus.path, self._focus.shown
        return [
            site
            for site in self._index.callers(Target(path, function))
            if site.path != path
            or (site.call.span.start_line not in shown and site.caller != function)
        ]

    def _direct_or_not(
        self, function: Definition, sites: Sequence[CallSite], most: int
    ) -> list[Candidate]:
        """A call through an interface may never reach this function, so one is enough."""
        direct = [site for site in sites if self._is_direct(site, function)]
        found = [_caller(site, f"calls {function.qualified}") for site in direct[:most]]
        indirect = next((site for site in sites if site not in direct), None)
        if indirect and len(found) < most:
            action = f"may call {function.qualified} through a base type"
            found.append(_caller(indirect, action, spare=bool(found)))
        return found

    def _is_direct(self, site: CallSite, function: Definition) -> bool:
        callees = self._index.callees(site.path, site.call)
        return site.guess or any(
            callee.definition == function
            or (callee.definition.kind == "prototype" and callee.definition.name == function.name)
            for callee in callees
        )

    def _overriding(self, base: Target) -> Iterator[tuple[Target, str]]:
        paths = nearest_first(self._index.mentioning(base.definition.name, base.path), base.path)
        for path in paths[:_MOST_FILES_SEARCHED]:
            facts = self._index.facts(path)
            definitions = facts.definitions if facts else ()
            for definition in definitions:
                if definition.name != base.definition.name:
                    continue
                method = Target(path, definition)
                overridden = self._index.overridden(method)
                if base in overridden:
                    yield method, "overrides or implements"
                elif not overridden and definition.parent is not None:
                    owner = Target(path, definitions[definition.parent])
                    if self._only_inherits(owner, base):
                        yield method, "has other parameters than the inherited"

    def _only_inherits(self, owner: Target, base: Target) -> bool:
        """Where methods can be overloaded, one that kept the old parameters overrides nothing."""
        if owner.definition.qualified == base.definition.owner and owner.path == base.path:
            return False
        members = self._index.member(owner, base.definition.name)
        return base in members and not any(base in self._index.overridden(m) for m in members)

    def _has_new_signature(self, function: Definition) -> bool:
        return bool(self._focus.places_in(signature(function)))

    def _is_new(self, function: Definition) -> bool:
        span = function.span
        return self._focus.file.added_lines.issuperset(range(span.start_line, span.end_line + 1))


def _varied(sites: Sequence[CallSite]) -> list[CallSite]:
    """One call from each caller, and from every file before a second from any. Guesses last."""
    by_file: dict[str, dict[Definition | None, CallSite]] = {}
    for site in sites:
        by_file.setdefault(site.path, {}).setdefault(site.caller, site)
    turns = [
        (site.guess, turn, position, site)
        for position, by_caller in enumerate(by_file.values())
        for turn, site in enumerate(by_caller.values())
    ]
    return [entry[-1] for entry in sorted(turns, key=lambda entry: entry[:-1])]


def _interleaved(groups: Iterable[list[Candidate]]) -> list[Candidate]:
    found = [each for each in chain.from_iterable(zip_longest(*groups)) if each is not None]
    return sorted(found, key=lambda candidate: candidate.guess)


def _caller(site: CallSite, action: str, *, spare: bool = False) -> Candidate:
    span = site.call.span
    who = site.caller.qualified if site.caller else file_name(site.path)
    return Candidate(
        site.path,
        f"{who} {action}, on line {span.start_line}",
        use_forms(Lines(span.start_line, span.end_line), site.caller),
        spare=spare,
        guess=site.guess,
    )
