"""The call graph: what a call runs, and which calls run a definition."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from retrieval.change.path_kinds import is_test_path
from retrieval.index.layout import nearest_first, stem_of
from retrieval.index.meanings import External, Instance, Meanings, Module
from retrieval.index.names import Names, parameter_types, targets_among, types_among
from retrieval.index.table import Table
from retrieval.index.targets import CallSite, Target
from retrieval.index.values import Values
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, CallFact

MOST_CALLERS = 50
_MOST_FILES_SEARCHED = 300
_MOST_NAMESAKES_SEARCHED = 50
_MOST_CALLS_TRIED = 1500
_MOST_GUESSES = 3
_MOST_FILES_GUESSED_FROM = 40
_SHORTEST_GUESSED_NAME = 3
# How surely a call runs a definition, the surest first.
_DIRECT, _THROUGH_A_BASE, _GUESSED = range(3)


class Calls:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._files = names.files
        self._values = Values(names)

    def callees(self, path: str, call: CallFact) -> tuple[Target, ...]:
        table = self._files.table(path)
        if table is None:
            return ()
        resolver = self._names.resolver(path)
        position = call.span.start
        if not call.receiver and call.name in resolver.self_names | resolver.super_names:
            own = self._values.evaluate(path, (call.name,), position)
            types = tuple(each.type for each in own if isinstance(each, Instance))
            return self._runnable(path, types[:1], call)
        if resolver.has_overloads and not call.receiver:
            # Where methods have overloads, a variable of the same name does not hide them.
            named = self._names.lookup(path, call.name, position)
            found = tuple(t for t in targets_among(named) if t.definition.kind not in VALUE_KINDS)
            if found:
                return self._runnable(path, found, call)
        meanings = self._values.evaluate(path, (*call.receiver, call.name), position)
        if targets := self._runnable(path, resolver.complete(path, meanings), call):
            return targets
        if call.receiver:
            return () if meanings else self._guessed_methods(path, call)
        is_undeclared = meanings == (External(call.name),)
        return self._guesses(path, call) if is_undeclared and resolver.has_global_names else ()

    def callers(self, target: Target) -> tuple[CallSite, ...]:
        """Calls of the definition, then calls of what it overrides, then guesses."""
        if self._files.table(target.path) is None:
            return ()
        target = replace(target, guess=False)
        stand_ins = set(self.overridden(target))
        ranked: list[tuple[int, CallSite]] = []
        direct = 0
        for tried, (path, table, call) in enumerate(self._candidates(target, bool(stand_ins))):
            if tried == _MOST_CALLS_TRIED or direct == MOST_CALLERS:
                break
            # Every namesake of the target asks about the same calls.
            callees = self._names.memo.answer(
                ("callees", path, call.span, call.name), partial(self.callees, path, call)
            )
            if (rank := _rank(callees, target, stand_ins)) is not None:
                around = (each for each in table.around(call.span.start) if each.kind != "field")
                ranked.append((rank, CallSite(path, call, next(around, None), rank == _GUESSED)))
                direct += rank == _DIRECT
        ranked.sort(key=lambda entry: entry[0])
        return tuple(site for _, site in ranked[:MOST_CALLERS])

    def overridden(self, target: Target) -> tuple[Target, ...]:
        if self._files.table(target.path) is None:
            return ()
        target = replace(target, guess=False)
        resolver = self._names.resolver(target.path)
        found: list[Target] = []
        owner = self._names.owner(target)
        for ancestor in self._names.ancestors(owner) if owner else ():
            if isinstance(ancestor, Target) and ancestor != owner:
                members = self._names.own_members(ancestor, target.definition.name)
                found += _same_signature(target, members) if resolver.has_overloads else members
        return tuple(dict.fromkeys([*found, *resolver.implemented(target)]))

    def _runnable(self, path: str, meanings: Meanings, call: CallFact) -> tuple[Target, ...]:
        """What calling these runs. A type gives its constructor, then itself."""
        found: list[Target] = []
        for meaning in meanings:
            if isinstance(meaning, Module):
                found += self._runnable(path, self._names.called(meaning), call)
            elif not isinstance(meaning, Target):
                continue
            elif meaning.definition.kind in TYPE_KINDS:
                found += [*self._fitting(path, self._constructors(meaning), call), meaning]
            elif meaning.definition.kind in VALUE_KINDS:
                held = targets_among(self._values.held((meaning,)))
                aliased = tuple(each for each in held if each.definition.kind not in VALUE_KINDS)
                found += [*self._runnable(path, aliased, call), meaning]
            elif meaning.definition.kind != "namespace":
                found.append(meaning)
        return tuple(dict.fromkeys(self._fitting(path, found, call)))

    def _constructors(self, type_: Target) -> list[Target]:
        for ancestor in types_among(self._names.ancestors(type_)):
            table = self._files.table(ancestor.path)
            names = {ancestor.definition.name}
            names.update(each.name for each in (table.constructors if table else ()))
            found = [
                member
                for name in sorted(names)
                for member in self._names.own_members(ancestor, name)
                if member.definition.kind == "constructor"
            ]
            if found:
                return found
        return []

    def _fitting(self, path: str, targets: Sequence[Target], call: CallFact) -> list[Target]:
        """Of overloads, those that take this many arguments."""
        if call.arguments is None or not self._names.resolver(path).has_overloads:
            return list(targets)
        # A definition takes what its prototype takes, which alone holds the default arguments.
        accepted = {_overload(each) for each in targets if _accepts(each, call.arguments)}
        fitting = [each for each in targets if _overload(each) in accepted]
        return [each for each in fitting if each.definition.kind != "field"] or list(targets)

    def _guessed_methods(self, path: str, call: CallFact) -> tuple[Target, ...]:
        """Where the receiver's type is known and lacks the method, only a subtype can have it."""
        holders = self._values.held(self._values.evaluate(path, call.receiver, call.span.start))
        if any(isinstance(each, Module) for each in holders):
            return ()
        classes = [
            each.type
            for each in holders
            if isinstance(each, Instance) and each.type.definition.kind == "class"
        ]
        return tuple(
            guess
            for guess in self._guesses(path, call)
            if not classes or self._inherits(replace(guess, guess=False), classes)
        )

    def _inherits(self, method: Target, classes: Sequence[Target]) -> bool:
        """Whether its type extends one of these."""
        owner = self._names.owner(method)
        return owner is not None and any(each in classes for each in self._names.ancestors(owner))

    def _guesses(self, path: str, call: CallFact) -> tuple[Target, ...]:
        """The few definitions that have this name, if it is rare."""
        language = self._files.language(path)
        is_common = call.name.lower().replace("_", "") in _common_names()
        if language is None or is_common or len(call.name) < _SHORTEST_GUESSED_NAME:
            return ()

        def find() -> tuple[Target, ...]:
            files = self._files.search(language.family, call.name, defined=True)
            if len(files) > _MOST_FILES_GUESSED_FROM:
                return ()
            return tuple(self._names.defining(path, call.name))

        resolver = self._names.resolver(path)
        candidates = [
            each
            for each in self._names.memo.answer(("guess", language.family, call.name), find)
            if each.definition.kind in CALLABLE_KINDS
            and bool(each.definition.owner) == bool(call.receiver)
            and (each.path == path or resolver.is_reachable(each, path))
            and (not resolver.has_overloads or _accepts(each, call.arguments))
            and (is_test_path(path) or not is_test_path(each.path))
            and self._are_related(path, each.path)
        ]
        if len(candidates) > _MOST_GUESSES:
            return ()
        order = nearest_first({each.path for each in candidates}, path)
        candidates.sort(key=lambda each: order.index(each.path))
        return tuple(replace(each, guess=True) for each in candidates)

    def _are_related(self, path: str, other: str) -> bool:
        """Whether `other` is in this file's package of the monorepo, or in one that it imports."""
        resolver = self._names.resolver(path)

        def imported_projects() -> tuple[str, ...]:
            table = self._files.table(path)
            paths: set[str] = set()
            for imported in table.facts.imports if table else ():
                for module in resolver.module(path, imported):
                    if isinstance(module, Module | Target):
                        paths.update(
                            module.paths[:1] if isinstance(module, Module) else [module.path]
                        )
            return tuple({resolver.project(each) for each in paths})

        project = resolver.project(other)
        if project == resolver.project(path):
            return True
        return project in self._names.memo.answer(("projects", path), imported_projects)

    def _candidates(self, target: Target, overrides: bool) -> Iterator[tuple[str, Table, CallFact]]:
        """The calls that go by one of the definition's names, the nearest first."""
        resolver = self._names.resolver(target.path)
        owner = self._names.owner(target)
        constructs = target.definition.kind == "constructor" and owner is not None
        subject = owner if constructs and owner else target
        known = {subject.definition.name, target.definition.name}
        if constructs:
            known |= resolver.self_names | resolver.super_names
        words = [subject.definition.name, *resolver.other_words(subject)]
        seen: set[tuple[str, int, int]] = set()
        # The list grows meanwhile, by the names under which files pass the definition on.
        for word in words:
            for path in self._files_to_search(subject, word, owner, overrides):
                table = self._files.table(path)
                if table is None:
                    continue
                local, passed_on = (
                    ((), ())
                    if owner and not constructs
                    else self._aliases(path, table, subject, word)
                )
                words += [alias for alias in passed_on if alias not in words]
                known.update(passed_on)
                for call in table.calls_of(known.union(local)):
                    place = (path, call.span.start, call.span.end)
                    if place not in seen:
                        seen.add(place)
                        yield path, table, call

    def _files_to_search(
        self, target: Target, word: str, owner: Target | None, overrides: bool
    ) -> list[str]:
        language = self._files.language(target.path)
        if language is None or (target.definition.scope is not None and not overrides):
            return [target.path]
        resolver = self._names.resolver(target.path)
        paths = [
            path
            for path in self._files.search(language.family, word, defined=False)
            if path == target.path or overrides or resolver.is_reachable(target, path)
        ]
        ordered = nearest_first(paths, target.path)
        if len(ordered) <= _MOST_NAMESAKES_SEARCHED:
            return ordered
        # For a common name, the files that also name its type or package are the likely ones.
        table = self._files.table(target.path)
        hint = owner.definition.name if owner else table.facts.package if table else None
        naming = self._files.search(language.family, hint or stem_of(target.path), defined=False)
        likely = {target.path, *naming}
        if not overrides:
            # The least likely define the name themselves, so only the nearest of them are read.
            unlikely = set(self._files.search(language.family, word, defined=True)) - likely
            left_out = set([p for p in ordered if p in unlikely][_MOST_NAMESAKES_SEARCHED:])
            ordered = [path for path in ordered if path not in left_out]
        if len(ordered) > _MOST_FILES_SEARCHED:
            ordered.sort(key=lambda path: path not in likely)
        return ordered[:_MOST_FILES_SEARCHED]

    def _aliases(
        self, path: str, table: Table, target: Target, word: str
    ) -> tuple[list[str], list[str]]:
        """The other names that a file gives to a definition: for itself, and for other files."""
        local, passed_on = [], []
        for imported in table.facts.imports:
            alias = imported.alias
            if alias and (imported.name == word or word in imported.module):
                found = self._names.resolver(path).imported(path, imported)
                modules = [each for each in found if isinstance(each, Module)]
                called = [each for module in modules for each in self._names.called(module)]
                if target in found or target in called:
                    local.append(alias)
                    if imported.exported or not table.facts.exports:
                        passed_on.append(alias)
        for export in table.facts.exports:
            if export.value[-1] in (word, *local) and export.name not in (word, "default"):
                passed_on.append(export.name)
        return local, [alias for alias in passed_on if alias.isidentifier()]


@cache
def _common_names() -> frozenset[str]:
    """Names that so many libraries use that a match means nothing. Lower case, no underscores."""
    return frozenset(Path(__file__).with_name("common_names.txt").read_text().split())


def _rank(callees: Sequence[Target], target: Target, stand_ins: set[Target]) -> int | None:
    """None if a call with these callees cannot run the target."""
    ranks = []
    for callee in callees:
        if callee == target:
            ranks.append(_DIRECT)
        elif callee in stand_ins:
            ranks.append(_GUESSED if callee.guess else _THROUGH_A_BASE)
        elif callee.path == target.path and replace(callee, guess=False) == target:
            ranks.append(_GUESSED)
    return min(ranks, default=None)


def _accepts(target: Target, count: int | None) -> bool:
    if count is None or target.definition.kind not in CALLABLE_KINDS:
        return True
    kinds = [parameter.kind for parameter in target.definition.parameters]
    return kinds.count("plain") <= count and (count <= len(kinds) or "rest" in kinds)


def _overload(target: Target) -> tuple[str, tuple[str | None, ...]]:
    return target.definition.qualified, parameter_types(target)


def _same_signature(method: Target, others: Sequence[Target]) -> list[Target]:
    """Those with its parameter types; failing that, as with generics, with as many parameters."""
    types = parameter_types(method)
    exact = [each for each in others if parameter_types(each) == types]
    return exact or [each for each in others if len(parameter_types(each)) == len(types)]
