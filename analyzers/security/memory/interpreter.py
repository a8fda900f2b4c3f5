"""Runs a function over its paths: the memory checks' domain for the solver."""

import dataclasses
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from analyzers.security.engine.solver import solve
from analyzers.security.memory import hazards, paths
from analyzers.security.memory.calls import Caller
from analyzers.security.memory.conditions import Assumption
from analyzers.security.memory.crossing import RESULT, Context, Outcome, argument_symbol
from analyzers.security.memory.frame import Frame, Observed, Stop
from analyzers.security.memory.library import library
from analyzers.security.memory.operations import perform
from analyzers.security.memory.paths import Loop, Path, Paths
from analyzers.security.memory.preparation import Action
from analyzers.security.memory.site import Site
from analyzers.security.memory.values import ARGUMENT_HOLDER, FACT, REFERRED, Location, Value
from retrieval.parsing import form

# After so many rounds, a loop is taken to change whatever has changed.
_PATIENCE = 8
_MOST_REMEMBERED = 80


class _Spent(Exception):
    """The function has used the steps that it may."""


class Interpreter:
    def __init__(self, frame: Frame, caller: Caller, most_steps: int) -> None:
        self._frame, self._symbols, self._caller = frame, frame.symbols, caller
        self._prepared = frame.prepared
        self._steps_left = most_steps
        self._references = {
            parameter.name: position
            for position, parameter in enumerate(self._prepared.function.parameters)
            if parameter.kind == "plain"
            and "&" in frame.program.text(frame.function.path, parameter.span)
        }
        self._rounds: Counter[int] = Counter()
        self._collapsed: set[int] = set()
        # By block. Each run of a block replaces the last, so that of the fixed point stays.
        self._observed: dict[int, Observed] = {}
        self._exits: dict[int, Paths] = {}

    def outcome(self, context: Context) -> Outcome:
        try:
            solve(self._prepared.function, self, [self._entry(context)])
            is_complete = True
        except _Spent:
            # What was seen before the fixed point holds for too few rounds of a loop.
            is_complete = False
        observed = self._observed.values() if is_complete else ()
        return Outcome(
            self._summarised([path for each in self._exits.values() for path in each]),
            [site for each in observed for site in each.sites],
            [protection for each in observed for protection in each.protections],
            is_complete,
        )

    def run(self, block: int, state: Paths) -> Iterator[tuple[int, Paths]]:
        observed = self._observed[block] = Observed()
        current = [dict(path) for path in state]
        for action in self._prepared.actions[block]:
            current = self._on_each(action, current, observed)
        self._spend(len(state))
        code = self._prepared.function.blocks[block]
        leaving = code.exit
        if code.handler is not None:
            yield from self._entering(code.handler, current or state)
        if isinstance(leaving, form.Jump):
            yield from self._entering(leaving.block, current)
        elif isinstance(leaving, form.Branch):
            yield from self._entering(leaving.if_true, self._taking(leaving, current, True))
            yield from self._entering(leaving.if_false, self._taking(leaving, current, False))
        elif isinstance(leaving, form.Return):
            self._exits[block] = [self._exit(path, leaving) for path in current]

    def join(self, block: int, left: Paths, right: Paths, widen: bool) -> Paths:
        self._spend(len(left) + len(right))
        if not widen:
            return paths.regrouped(self._symbols, [*left, *right])
        self._rounds[block] += 1
        is_patient = self._rounds[block] < _PATIENCE
        assigned = self._prepared.assigned_in_loop.get(block)

        def grows(location: Location) -> bool:
            is_outer = assigned and isinstance(location, str) and location not in assigned
            return not (is_patient and is_outer)

        loop = Loop(block, grows)
        result = {paths.signature(path): path for path in left}
        kinds = {*result, *map(paths.signature, right)}
        if block in self._collapsed or len(kinds) > paths.MOST_PATHS or not is_patient:
            self._collapsed.add(block)
            old, new = (paths.joined(self._symbols, each) for each in (left, right))
            joined = [paths.widened(self._symbols, loop, old, new)]
        else:
            for path in right:
                kind = paths.signature(path)
                known = result.get(kind)
                result[kind] = paths.widened(self._symbols, loop, known, path) if known else path
            joined = list(result.values())
        return left if joined == left else joined

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _Spent

    def _entry(self, context: Context) -> Path:
        frame, path = self._frame, dict(context)
        function = self._prepared.function
        for position, parameter in enumerate(function.parameters):
            if parameter.kind == "rest":
                break
            symbol = argument_symbol(self._symbols, position)
            value = path.get((ARGUMENT_HOLDER, position)) or Value(symbol, symbol)
            if position == 1 and re.search(library().file.entry, function.name):
                value = replace(value, origin=frame.step(parameter.span, "The command line"))
            path[ARGUMENT_HOLDER, position] = value
            path[parameter.name] = frame.conformed(value, frame.layout(parameter.name))
        return path

    def _on_each(self, action: Action, current: Paths, observed: Observed) -> Paths:
        self._spend(len(current))
        frame, symbols = self._frame, self._symbols
        seen = frame.observed = Observed()
        following: Paths = []
        flawed: Counter[Hashable] = Counter()
        # One instruction gives its results the same symbols on every path.
        first = latest = symbols.latest
        for path in current:
            symbols.latest, earlier = first, len(seen.sites)
            try:
                if isinstance(action, form.Call):
                    following += self._caller.run(path, action)
                else:
                    perform(frame, path, action)
                    following.append(path)
            except Stop:
                pass
            latest = max(latest, symbols.latest)
            flawed.update({site.identity for site in seen.sites[earlier:]})
        symbols.latest = latest
        if seen.sites:
            observed.sites += _weighed(seen.sites, flawed, len(current))
        observed.protections += seen.protections
        is_crowded = len(following) > paths.MOST_PATHS
        return paths.regrouped(symbols, following) if is_crowded else following

    def _taking(self, branch: form.Branch, current: Paths, truth: bool) -> Paths:
        taken = []
        for path in current:
            condition, narrowed = self._frame.value(path, branch.condition), dict(path)
            assumption = Assumption(self._symbols, narrowed, self._frame.function.path, branch.span)
            if assumption.holds(condition, truth):
                taken.append(narrowed)
        return taken

    def _entering(self, block: int, current: Paths) -> Iterator[tuple[int, Paths]]:
        live = self._prepared.live[block]
        live = live | self._references.keys() if self._references else live
        kept = [
            _trimmed({at: value for at, value in path.items() if at in live or type(at) is tuple})
            for path in current
        ]
        if kept:
            yield block, paths.regrouped(self._symbols, kept)

    def _exit(self, path: Path, leaving: form.Return) -> Path:
        result = self._frame.value(path, leaving.value) if leaving.value else None
        kept: Path = {
            at: value for at, value in path.items() if not isinstance(at, str) and at[1] != FACT
        }
        for name, position in self._references.items():
            value = self._frame.value(path, name)
            holder = argument_symbol(self._symbols, position)
            kept[holder, REFERRED] = value
        arguments = [value for at, value in kept.items() if at[0] == ARGUMENT_HOLDER]
        for location, value in kept.items():
            # That the callee allows for a null argument says nothing about its callers.
            if value.null and value.is_zero:
                kept[location] = replace(value, null=None)
        if result and result.null and result.is_zero:
            is_defensive = any(each.is_zero for each in arguments)
            note = f"`{self._prepared.function.name}` can return a null pointer"
            result = replace(
                result, null=None if is_defensive else self._frame.step(leaving.span, note)
            )
        if result:
            kept[RESULT] = replace(result, is_flag=False)
        return kept

    def _summarised(self, exits: Paths) -> Paths:
        """A free stays only if the caller can tell when it happens: not so with a count."""
        exits = paths.regrouped(self._symbols, exits)
        for path in exits:
            for location in paths.freed_locations(path):
                if any(_is_mistaken_for(other, path, location) for other in exits):
                    path[location] = replace(path[location], freed=None)
        return paths.regrouped(self._symbols, exits)


def _is_mistaken_for(other: Path, freeing: Path, location: Location) -> bool:
    kept = other.get(location)
    if kept and (kept.freed or kept.is_zero):
        return False
    one, another = freeing.get(RESULT), other.get(RESULT)
    if one is None or another is None:
        return True
    differs = (one.is_zero and another.is_true) or (one.is_true and another.is_zero)
    return not differs and one.low <= another.high and another.low <= one.high


def _trimmed(path: Path) -> Path:
    """Forgets the oldest plain fields, which keeps each step of a long function cheap."""
    if len(path) > _MOST_REMEMBERED:
        plain = [
            location
            for location, value in path.items()
            if not (isinstance(location, str) or value.is_notable or location[0] == ARGUMENT_HOLDER)
        ]
        for location in plain[: len(path) - _MOST_REMEMBERED]:
            del path[location]
    return path


def _weighed(sites: Sequence[Site], flawed: Counter[Hashable], path_count: int) -> list[Site]:
    """A flaw on only some of the paths may be on one that cannot be taken."""
    weighed = []
    for site in sites:
        is_sure = site.rule in hazards.POINTER_RULES and site.confidence > hazards.UNCHECKED
        if is_sure and flawed[site.identity] < path_count:
            is_null = site.rule == "null-dereference"
            confidence = hazards.SUSPICIOUS if is_null else hazards.UNCHECKED
            detail = f"{site.detail.removesuffix('.')} on one way through the function."
            site = dataclasses.replace(site, confidence=confidence, detail=detail)
        weighed.append(site)
    return weighed
