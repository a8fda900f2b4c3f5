"""Runs a call on one path, by following it or by assuming little."""

import dataclasses
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from analyzers.security.engine.values import FunctionId
from analyzers.security.memory import hazards
from analyzers.security.memory.callees import Callee, Callees
from analyzers.security.memory.conditions import count_as_tested
from analyzers.security.memory.crossing import Context, Crossing, Outcome
from analyzers.security.memory.effects import LibraryCall, fits
from analyzers.security.memory.frame import Frame
from analyzers.security.memory.paths import Path, Paths, blur, blurred, joined, reachable
from analyzers.security.memory.values import GLOBAL_HOLDER, Location, Value
from retrieval.index.targets import Target
from retrieval.parsing import form

Follow = Callable[[FunctionId, Context], Outcome | None]
"""Runs a callee. None if it is too large, or too deep."""


class Caller:
    def __init__(self, frame: Frame, callees: Callees, follow: Follow) -> None:
        self._frame, self._symbols = frame, frame.symbols
        self._callees, self._follow = callees, follow
        self._is_cpp = frame.program.language(frame.function.path) == "cpp"

    def run(self, path: Path, call: form.Call) -> Paths:
        """The paths that go on, each with the result."""
        frame = self._frame
        given = [frame.value(path, each.value) for each in call.arguments]
        callee = self._callees.of(frame.function.path, call)
        if callee.described and fits(callee.described, len(given)):
            if callee.described.does == "free" and given[0].instance_of and not given[0].freed:
                path = self._destroyed(path, call, given[0], given[0].instance_of)
            result = LibraryCall(frame, path, call, given, callee.described).run()
            return [self._finished(path, call, callee, result)]
        if callee.constructs:
            return self._constructed(path, call, callee, given)
        function = callee.function
        if call.base != form.GLOBALS:
            base = frame.value(path, call.base)
            hazards.dereference(frame, path, call.span, base)
            if call.name is None:
                function = base.function
            elif base.instance_of:
                function = self._callees.method(base.instance_of, call.name, len(given))
            if self._is_cpp and call.name and (function is None or self._has_receiver(function)):
                given.insert(0, base)
        elif function and self._has_receiver(function):
            function = None
        paths = self._followed(path, call, callee, function, given) if function else None
        return [self._unknown(path, call, callee, given)] if paths is None else paths

    def _constructed(
        self, path: Path, call: form.Call, callee: Callee, given: list[Value]
    ) -> Paths:
        made = replace(self._symbols.unknown(), is_nonzero=True, instance_of=callee.constructs)
        paths = None
        if callee.function and self._has_receiver(callee.function):
            paths = self._followed(path, call, callee, callee.function, [made, *given])
        paths = paths or [self._unknown(path, call, callee, given)]
        return [self._finished(each, call, callee, made) for each in paths]

    def _destroyed(self, path: Path, call: form.Call, value: Value, made_as: Target) -> Path:
        destructor = self._callees.method(made_as, f"~{made_as.definition.name}", 0)
        paths = self._followed(path, call, Callee(), destructor, [value]) if destructor else None
        return joined(self._symbols, paths) if paths else path

    def _has_receiver(self, function: FunctionId) -> bool:
        parameters = self._frame.program.function(function).parameters
        return bool(parameters) and parameters[0].kind == "receiver"

    def _followed(
        self, path: Path, call: form.Call, callee: Callee, function: FunctionId, given: list[Value]
    ) -> Paths | None:
        frame = self._frame
        crossing = Crossing(frame, path, given)
        named = frame.program.usage(function).mentions
        shared = [each for each in _globals(path) if str(each[1]).rpartition(":")[2] in named]
        context = crossing.context(shared)
        outcome = self._follow(function, context)
        if outcome is None:
            return None
        if context and outcome.sites:
            self._adopt(call, function, outcome, any(value.origin for _, value in context))
        if any(each.kind == "rest" for each in frame.program.function(function).parameters):
            self._use_freed(call, given)
        self._forget(path, given)
        stored = frame.program.usage(function).stores
        fields = [each for each in path if not isinstance(each, str) and each[1] in stored]
        blur(self._symbols, path, [each for each in fields if each[1] != form.POINTEE])
        paths = []
        for leaving in outcome.exits:
            after = dict(path)
            if result := crossing.returned(after, leaving, call):
                paths.append(self._finished(after, call, callee, self._tied(result, given)))
        return paths

    def _adopt(
        self, call: form.Call, function: FunctionId, outcome: Outcome, has_input: bool
    ) -> None:
        """Reports what goes wrong in the callee because of this call."""
        frame = self._frame
        alone = self._follow(function, ())
        known = {each.identity: each.confidence for each in (alone.sites if alone else ())}
        passing = frame.step(call.span, f"It is passed to `{call.name or 'a function'}`")
        for site in outcome.sites:
            if site.confidence <= max(known.get(site.identity, 0), hazards.SUSPICIOUS):
                continue
            if (
                site.rule == "unchecked-length"
                and site.confidence < hazards.CERTAIN
                and not has_input
            ):
                # A callee's own limit on a length says nothing of the length that it is given.
                continue
            steps = (*site.steps[:-1], passing, site.steps[-1])
            site = dataclasses.replace(site, steps=steps)
            if site.rule in hazards.POINTER_RULES:
                site = dataclasses.replace(site, function=frame.function, span=call.span)
            # The callee may take another way, for reasons that only its caller knows.
            if site.rule == "null-dereference" and outcome.exits:
                is_unchecked = site.confidence == hazards.UNCHECKED
                confidence = hazards.UNCHECKED if is_unchecked else hazards.SUSPICIOUS
                site = dataclasses.replace(site, confidence=confidence)
            frame.observed.sites.append(site)

    def _unknown(self, path: Path, call: form.Call, callee: Callee, given: list[Value]) -> Path:
        symbols = self._symbols
        if callee.is_macro or callee.may_not_return:
            parts = {part for each in given for part in (each.symbol, *symbols.parts(each.symbol))}
            if callee.may_not_return or any(each.comparison for each in given):
                count_as_tested(path, frozenset(parts), call.span)
        else:
            self._use_freed(call, given)
        self._forget(path, given)
        if callee.is_macro or self._is_cpp:
            for argument in call.arguments:
                value = self._frame.value(path, argument.value)
                is_assignable = not (value.buffer or (value.is_nonzero and value.element))
                if (is_assignable and not value.origin) or value.freed or value.null:
                    path[argument.value] = blurred(symbols, value)
        return self._finished(path, call, callee, self._tied(symbols.unknown(), given))

    def _use_freed(self, call: form.Call, given: Sequence[Value]) -> None:
        # Printing an address does not use what lies there.
        if not any("%p" in (each.literal or "") for each in given):
            for value in given:
                hazards.not_freed(self._frame, call.span, value)

    def _forget(self, path: Path, given: Sequence[Value]) -> None:
        shared = _globals(path)
        places = [*shared, *reachable(path, [*given, *(path[each] for each in shared)])]
        blur(self._symbols, path, dict.fromkeys(places))

    def _tied(self, result: Value, given: Sequence[Value]) -> Value:
        """A test of a plain result counts as a test of the arguments, as in `if (valid(n))`."""
        is_plain = not (result.is_notable or result.is_exact or result.element)
        arguments = [each.symbol for each in given if not each.is_exact]
        if not is_plain or not arguments or result.symbol in arguments:
            return result
        symbol = self._symbols.computed("call", result.symbol, *arguments)
        return replace(result, symbol=symbol, root=symbol)

    def _finished(self, path: Path, call: form.Call, callee: Callee, result: Value) -> Path:
        if callee.may_not_return:
            for location, value in path.items():
                if value.freed or (value.null and value.is_zero):
                    path[location] = blurred(self._symbols, value)
        path[call.target] = self._frame.conformed(result, self._frame.layout(call.target))
        return path


def _globals(path: Path) -> list[Location]:
    return [each for each in path if each[0] == GLOBAL_HOLDER]
