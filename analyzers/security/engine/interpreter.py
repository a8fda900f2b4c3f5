"""The taint domain: runs one function's blocks for the solver, and gathers its summary."""

from collections.abc import Iterator

from msgspec.structs import replace

from analyzers.security.engine import (
    calls,
    entries,
    guards,
    library,
    memory,
    operations,
    operators,
    reading,
    stores,
    strings,
)
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.compaction import escaping
from analyzers.security.engine.frame import Frame, site_name
from analyzers.security.engine.operators import THROWN
from analyzers.security.engine.solver import solve
from analyzers.security.engine.state import Cell, State, join_states
from analyzers.security.engine.summaries import Summaries
from analyzers.security.engine.summary import Context, Summary
from analyzers.security.engine.usage import is_temporary
from analyzers.security.engine.values import (
    ANY,
    NOTHING,
    UNKNOWN,
    Checks,
    Class,
    Code,
    FunctionId,
    Hop,
    Namespace,
    Origin,
    Place,
    Value,
    constant,
    followed_by,
    input_value,
    join,
)
from retrieval.parsing import form
from retrieval.parsing.span import Span

_RESULT = "<result>"
_Edges = Iterator[tuple[int, State]]


def interpret(
    summaries: Summaries, function: FunctionId, context: Context, summary: Summary
) -> None:
    _Interpreter(Frame(summaries, function, context, summary)).summarise()


class _Interpreter:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._usage = frame.program.usage(frame.identifier)
        self._shared = frame.program.shared_variables(frame.identifier)
        self._slice = self._usage.slice(frame.focus) if frame.mode == "surface" else None
        self._code = (
            frame.function if self._slice is None else self._usage.shortcuts.through(self._slice)
        )
        self._returns: dict[int, State] = {}
        self._throws: dict[int, State] = {}

    def summarise(self) -> None:
        frame, summary = self._frame, self._frame.summary
        frame.spend(1)
        values = entries.parameter_values(frame)
        for parameter, value in zip(frame.function.parameters, values, strict=True):
            self._set(parameter.name, value)
        solve(self._code, self, frame.state)
        ends = list((self._returns or self._throws).values())
        if not ends:
            return
        end = ends[0]
        for other in ends[1:]:
            end = join_states(end, other, _RESULT)
        result, summary.cells = escaping(end, end.variables.get(_RESULT, NOTHING))
        if result is not NOTHING:
            summary.result = replace(
                result, if_true=_exported(result.if_true), if_false=_exported(result.if_false)
            )
        summary.checked = _exported(end.checked) or frozenset()

    def join(self, block: int, left: State, right: State, widen: bool) -> State:
        differing = sum(cell is not left.cells.get(place) for place, cell in right.cells.items())
        self._frame.spend(left.size // 16 + differing)
        return join_states(left, right, block, widen)

    def run(self, block: int, state: State) -> _Edges:
        frame = self._frame
        code = self._code.blocks[block]
        instructions = code.instructions if self._slice is None else self._slice.get(block, ())
        frame.spend(1 + len(instructions) + state.size // 64)
        frame.state, frame.thrown = state.copy(), NOTHING
        failing = [state]
        returns = True
        for instruction in instructions:
            if code.handler is not None and isinstance(instruction, form.Call):
                frame.spend(frame.state.size // 16)
                failing.append(frame.state.copy())
            if not self._execute(instruction):
                returns = False
                break
        if returns and isinstance(code.exit, form.Throw):
            thrown = self._get(code.exit.value) if code.exit.value else UNKNOWN
            frame.thrown = join(frame.thrown, thrown)
            returns = False
        yield from self._fail(block, code, failing, returns)
        if returns:
            yield from self._leave(block, code.exit)

    def _fail(self, block: int, code: form.Block, failing: list[State], returns: bool) -> _Edges:
        frame = self._frame
        if code.handler is None:
            if frame.thrown is not NOTHING:
                thrown = Value(taints=frame.contents(frame.thrown))
                frame.summary.thrown = join(frame.summary.thrown, thrown)
            if not returns:
                self._throws[block] = State({}, frame.state.cells, frame.state.checked)
            return
        thrown = join(frame.thrown, UNKNOWN)
        for state in [*failing, frame.state]:
            yield code.handler, self._trimmed(state, {THROWN: thrown})

    def _leave(self, block: int, exit_: form.Exit) -> _Edges:
        frame = self._frame
        if isinstance(exit_, form.Jump):
            yield exit_.block, self._trimmed(frame.state, {})
        elif isinstance(exit_, form.Return):
            value = self._get(exit_.value) if exit_.value else constant(None)
            self._hand_over(value, exit_.span)
            value = followed_by(value, (Hop("return", frame.identifier, exit_.span),))
            if_false = frame.with_wholes(guards.when_false(value))
            value = replace(value, if_true=frame.with_wholes(value.if_true), if_false=if_false)
            self._returns[block] = State({_RESULT: value}, frame.state.cells, frame.state.checked)
        elif isinstance(exit_, form.Branch):
            condition = self._get(exit_.condition)
            frame.ask_value(condition)
            if condition.if_true is not None:
                known = replace(condition, if_false=None)
                yield exit_.if_true, self._assuming(exit_.condition, known, condition.if_true)
            if (checks := guards.when_false(condition)) is not None:
                known = replace(condition, if_true=None)
                yield exit_.if_false, self._assuming(exit_.condition, known, checks)

    def _hand_over(self, result: Value, span: Span) -> None:
        """Gives the result to the framework that called the function."""
        frame = self._frame
        for behaviour in filter(None, map(frame.catalog.behaviours.get, frame.result_sinks)):
            site = Site(span, _RESULT, None, [Given(result, span)])
            library.check_dangers(frame, site, behaviour)

    def _assuming(self, variable: str, condition: Value, checks: Checks) -> State:
        # A named variable may hold a list that is filled later, so its truth is not kept.
        keeps_truth = is_temporary(variable) and variable in self._usage.lasting
        state = self._trimmed(self._frame.state, {variable: condition} if keeps_truth else {})
        if checks:
            self._frame.spend(state.size // 8)
            guards.assume(state, self._frame.with_wholes(checks) or checks)
        return state

    def _trimmed(self, state: State, added: dict[str, Value]) -> State:
        """A copy without the variables that no later block reads."""
        lasting = self._usage.lasting
        variables = {name: value for name, value in state.variables.items() if name in lasting}
        return State(variables | added, dict(state.cells), state.checked)

    def _execute(self, instruction: form.Instruction) -> bool:
        """Whether execution goes on after it."""
        if isinstance(instruction, form.Store):
            self._store(instruction)
            return True
        value = self._evaluate(instruction)
        if value is NOTHING:
            return False
        target = instruction.target
        if value.identity is None and (value.taints or value.inputs):
            value = replace(value, identity=site_name(target, instruction.span))
        if self._frame.catalog.parts and value.identity is not None:
            self._note_part(instruction, value)
        if not is_temporary(target):
            value = followed_by(value, (Hop("assign", self._frame.identifier, instruction.span),))
            value = self._typed(target, value)
        self._set(target, value)
        return True

    def _note_part(self, instruction: form.Instruction, part: Value) -> None:
        match instruction:
            case form.Load(base=base, key=form.Field(name)) | form.Call(base=base, name=str(name)):
                frame = self._frame
                if (described := frame.catalog.parts.get(name)) and base != form.GLOBALS:
                    whole = self._get(base)
                    for holder in [*reading.library_types(frame, whole.names), "*"]:
                        if rules := described.get(f"{holder}.{name}"):
                            frame.wholes[part.identity] = guards.checks_of(whole, rules)

    def _typed(self, variable: str, value: Value) -> Value:
        frame = self._frame
        declared = frame.function.types.get(variable)
        if declared is None or value.constants is not None:
            return value
        if reading.is_harmless(frame, frame.identifier, declared) and not self._is_given(variable):
            return reading.without_data(value)
        if any(name != reading.FOREIGN for name in value.names):
            return value
        return replace(value, names=reading.declared_type(frame, frame.identifier, declared))

    def _is_given(self, variable: str) -> bool:
        return any(parameter.name == variable for parameter in self._frame.function.parameters)

    def _evaluate(self, instruction: form.Instruction) -> Value:
        frame = self._frame
        match instruction:
            case form.Assign():
                return self._get(instruction.source)
            case form.Constant(value=form.FunctionReference(position)):
                return Value(names=(Code(FunctionId(frame.identifier.path, position)),))
            case form.Constant(value=str() | int() | float() | None as value):
                return constant(value)
            case form.Load():
                return self._load(instruction)
            case form.Call():
                return self._call(instruction)
            case form.BuildString():
                parts = [
                    constant(part) if isinstance(part, str) else self._get(part.name)
                    for part in instruction.parts
                ]
                extends = bool(parts) and not isinstance(instruction.parts[0], str)
                return strings.concatenation(frame, instruction.span, parts, extends)
            case form.Operator(name="address"):
                return self._address(instruction.operands[0])
        assert isinstance(instruction, form.Operator)
        return operators.evaluate(frame, instruction, [*map(self._get, instruction.operands)])

    def _get(self, variable: str) -> Value:
        frame = self._frame
        if variable in self._shared:
            holder = input_value(self._shared[variable])
            value = reading.read(frame, holder, variable, frame.function.span)
            return self._typed(variable, value)
        if variable in self._usage.addressed:
            return frame.load(self._address(variable), form.POINTEE)
        return frame.state.variables.get(variable, UNKNOWN)

    def _set(self, variable: str, value: Value) -> None:
        state = self._frame.state
        if variable in self._shared:
            memory.store(state, input_value(self._shared[variable]), variable, value)
        elif variable in self._usage.addressed:
            state.cells[Place("object", (f"&{variable}",))] = Cell("pointer", {form.POINTEE: value})
        else:
            state.variables[variable] = value

    def _address(self, variable: str) -> Value:
        """A variable whose address is taken lives in memory."""
        place = Place("object", (f"&{variable}",))
        cells = self._frame.state.cells
        if variable in self._shared:
            cells[place] = Cell("pointer", {form.POINTEE: self._get(variable)})
        cells.setdefault(place, Cell("pointer", {form.POINTEE: UNKNOWN}))
        return Value(objects=(place,))

    def _namespace(self, name: str, span: Span) -> Namespace:
        return self._frame.program.namespace(self._frame.identifier, name, span)

    def _key(self, key: form.Field | form.Variable) -> Value:
        if isinstance(key, form.Field):
            return constant(key.name)
        value = self._get(key.name)
        self._frame.ask_value(value)
        return value

    def _load(self, load: form.Load) -> Value:
        frame = self._frame
        if load.base == form.GLOBALS and isinstance(load.key, form.Field):
            return reading.read_global(frame, self._namespace(load.key.name, load.span), load.span)
        base, key = self._get(load.base), self._key(load.key)
        if base.names and (indexed := stores.read_element(frame, load, base, key)):
            return indexed
        wanted = memory.key_of(key)
        value = reading.read(frame, base, wanted, load.span)
        if wanted == ANY and base.identity is not None and key.identity is not None:
            value = guards.as_checked(
                frame.state, replace(value, identity=(base.identity, key.identity))
            )
        if wanted == ANY and frame.catalog.maps_serve_as_sets and value.if_true is not None:
            proven = operations.membership(frame, key, base).if_true
            value = replace(value, if_true=value.if_true | proven) if proven else value
        if not value.names:
            return value
        return calls.with_getters(frame, Site(load.span, site_name(load.target, load.span)), value)

    def _store(self, store: form.Store) -> None:
        frame = self._frame
        is_field = isinstance(store.key, form.Field)
        hop = Hop("store" if is_field else "assign", frame.identifier, store.span)
        value, base, key = self._get(store.value), self._get(store.base), self._key(store.key)
        stores.check_store(frame, store, base, key, value)
        value = followed_by(value, (hop,))
        if isinstance(store.key, form.Field):
            modules = [name for name in base.names if isinstance(name, Namespace)]
            names = [each._replace(parts=(*each.parts, store.key.name)) for each in modules]
            if store.base == form.GLOBALS:
                names = [self._namespace(store.key.name, store.span)]
            for name in names:
                self._store_global(name, value)
        memory.store_computed(frame.state, base, key, value)

    def _store_global(self, name: Namespace, value: Value) -> None:
        for meaning, rest in self._frame.program.meanings(name):
            place = meaning if isinstance(meaning, Place) else None
            if isinstance(meaning, Class):
                place = self._frame.program.class_place(meaning)
            if place is not None and not rest:
                holder = input_value(place.prefix(len(place.path) - 1))
                memory.store(self._frame.state, holder, place.path[-1], value)

    def _call(self, call: form.Call) -> Value:
        frame = self._frame
        positional: list[Given] = []
        keywords: dict[str, Given] = {}
        spreads: list[Given] = []
        for argument in call.arguments:
            given = Given(self._get(argument.value), argument.span)
            if argument.keyword is not None:
                keywords[argument.keyword] = given
            elif argument.spread or spreads:
                spreads.append(given if argument.spread else self._as_spread(given))
            else:
                positional.append(given)
        site = Site(
            call.span, site_name(call.target, call.span), None, positional, keywords, spreads
        )
        if call.name is None:
            return calls.call_value(frame, site, self._get(call.base))
        if call.base == form.GLOBALS:
            callee = reading.read_global(frame, self._namespace(call.name, call.span), call.span)
            return calls.call_value(frame, site, callee)
        return calls.call_member(frame, site, self._get(call.base), call.name)

    def _as_spread(self, given: Given) -> Given:
        """After a spread, an argument's position is not known."""
        return Given(Value(taints=self._frame.contents(given.value)), given.span)


def _exported(checks: Checks | None) -> Checks | None:
    """The checks that mean something to a caller."""
    if not checks:
        return checks
    return frozenset(check for check in checks if isinstance(check[0], Place | Origin))
