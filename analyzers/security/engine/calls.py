"""Works out what a call may mean, and runs each meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace as with_fields
from functools import partial
from typing import Literal

from msgspec.structs import replace

from analyzers.security.engine import attention, callbacks, library, memory, reading
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.catalog import Behaviour
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.instantiation import Instantiation
from analyzers.security.engine.state import UNWRITTEN, Cell, join_states
from analyzers.security.engine.values import (
    NOTHING,
    UNKNOWN,
    Class,
    Code,
    FunctionId,
    Library,
    Name,
    Namespace,
    Pattern,
    Value,
    has_source,
    join_all,
    merge_taints,
)
from analyzers.security.specs.schema import Callback

Meaning = Callable[[], Value]

_MAKE_OBJECTS = ("make_text", "concatenate", "normalize")
_APPLY = Callback(names=("apply",), parameters=("<element>",), gives="results")


def call_member(frame: Frame, site: Site, base: Value, name: str) -> Value:
    frame.ask_type(base)
    if frame.catalog.functions_are_objects and any(isinstance(each, Code) for each in base.names):
        return call_value(frame, site, base)
    only_a_name = reading.is_namespace(base)
    member = reading.read(frame, base, name, site.span)
    if not only_a_name:
        site = with_fields(site, receiver=base)
    if implementations := _implementations(frame, site, base, name):
        member = replace(base, names=implementations)
    own = [each for each in member.names if isinstance(each, Code | Class)]
    if own and not _is_getter(frame, member):
        keeps_receiver = frame.catalog.implicit_receiver
        return call_value(
            frame, site if keeps_receiver else with_fields(site, receiver=None), member
        )
    if generated := _call_generated(frame, site, base, name):
        return generated
    for full_name in _library_names(frame, base, member, name):
        if full_name in frame.catalog.behaviours:
            return _call_library(frame, site, full_name)
    behaviour = frame.catalog.behaviours.get(f"*.{name}")
    if only_a_name and not (behaviour and _holds_for_modules(frame, behaviour)):
        return call_value(frame, site, member)
    if behaviour:
        is_known = reading.has_library_type(base) or base.constants is not None
        return _call_described(frame, site, behaviour.on_another_type() if is_known else behaviour)
    # A field may hold a function that only the caller knows.
    if not base.names or any(isinstance(each, Class) for each in base.names):
        frame.ask_type(member)
    return _call_by_index(frame, site, base) or _call_unknown(frame, site)


def call_value(frame: Frame, site: Site, callee: Value) -> Value:
    if not any(isinstance(name, Code) and name.owner for name in callee.names):
        frame.ask_type(callee)
    meanings = [
        _meaning(frame, site, callee, name) for name in _callable_names(frame, site, callee)
    ]
    if not meanings:
        result = _call_unknown(frame, site)
        return replace(result, taints=merge_taints(result.taints, callee.taints))
    return _any_of(frame, site, meanings)


def with_getters(frame: Frame, site: Site, member: Value) -> Value:
    """The value of a member that was read: for a property, what its method returns."""
    return call_value(frame, site, member) if _is_getter(frame, member) else member


def _is_getter(frame: Frame, member: Value) -> bool:
    return any(
        isinstance(name, Code)
        and name.owner is not None
        and _is_marked_as_getter(frame, name.function)
        for name in member.names
    )


def _is_marked_as_getter(frame: Frame, function: FunctionId) -> bool:
    declared = frame.program.function(function)
    return any(
        isinstance(meaning, Library) and meaning.name in frame.catalog.getters
        for annotation in declared.annotations
        for meaning, _ in frame.program.meanings(
            Namespace(function.path, tuple(annotation.split(".")), declared.span.start)
        )
    )


def _callable_names(frame: Frame, site: Site, callee: Value) -> list[Name]:
    """Reading a function that has a declared result gives that type too, which is not called."""
    names: list[Name] = []
    for name in callee.names:
        if isinstance(name, Library) and (name.typed or name == reading.FOREIGN):
            continue
        if not isinstance(name, Namespace | Pattern):
            names.append(name)
    functions = [name.function for name in names if isinstance(name, Code)]
    if len(functions) > 1:
        fitting = _overloads(frame, site, functions)
        names = [name for name in names if not isinstance(name, Code) or name.function in fitting]
    described = [
        name
        for name in names
        if not isinstance(name, Library) or name.name in frame.catalog.behaviours
    ]
    return described or names[:1]


def _library_names(frame: Frame, base: Value, member: Value, name: str) -> list[str]:
    names = [each.name for each in member.names if isinstance(each, Library) and not each.typed]
    return names + [f"{each}.{name}" for each in reading.library_types(frame, base.names)]


def _overloads(frame: Frame, site: Site, functions: list[FunctionId]) -> list[FunctionId]:
    """Of functions with one name, those that take as many arguments as there are."""
    declared = {each: frame.program.function(each) for each in functions}
    if site.spreads or len({function.name for function in declared.values()}) > 1:
        return functions
    count = len(site.arguments)
    exact, possible = [], []
    for identifier, function in declared.items():
        kinds = [parameter.kind for parameter in function.parameters]
        named = kinds.count("plain") + kinds.count("keyword")
        if named == count:
            exact.append(identifier)
        elif named > count or "rest" in kinds:
            possible.append(identifier)
    return exact or possible or functions


def _holds_for_modules(frame: Frame, behaviour: Behaviour) -> bool:
    """An imported name may be an object, such as a connection, and not a module."""
    return behaviour.is_dangerous or behaviour.name in frame.catalog.own_names


def _implementations(frame: Frame, site: Site, base: Value, name: str) -> tuple[Name, ...]:
    owners = [each for each in base.names if isinstance(each, Class) and each.is_instance]
    if len(owners) != 1 or not frame.classes.is_abstract(owners[0], name):
        return ()
    if not attention.is_worth_a_search(frame, site):
        return ()
    return frame.classes.implementations(owners[0], name)


def _call_generated(frame: Frame, site: Site, base: Value, name: str) -> Value | None:
    """The methods that a compiler writes: accessors of fields, and those of an enumeration."""
    for owner in (each for each in base.names if isinstance(each, Class)):
        if reading.is_enumeration(frame, owner):
            return UNKNOWN
        field = frame.classes.accessed_field(owner, name)
        if field and site.positional:
            memory.store(frame.state, base, field, site.positional[0].value)
            return base
        if field:
            return reading.read(frame, base, field, site.span)
    return None


def _call_by_index(frame: Frame, site: Site, receiver: Value) -> Value | None:
    """Looking a method up by name reads the whole repository, so only real input justifies it."""
    if not has_source(frame.contents(*site.values)):
        return None
    meanings = []
    indexed = frame.program.indexed_callees(frame.identifier.path, site.span)
    for callee in indexed:
        bound = site
        if not any(each.kind == "receiver" for each in frame.program.function(callee).parameters):
            # An extension method takes the receiver as its first argument.
            first = Given(receiver, site.span)
            bound = with_fields(site, receiver=None, positional=[first, *site.positional])
        if len(frame.program.function(callee).parameters) >= len(bound.values):
            meanings.append(partial(_call_function, frame, bound, callee))
    if meanings:
        return _any_of(frame, site, meanings)
    guessed = _guess(frame, site, receiver)
    return _call_function(frame, site, guessed, "guess") if guessed else None


def _guess(frame: Frame, site: Site, receiver: Value) -> FunctionId | None:
    is_shared = any(place.kind == "library" for place in receiver.inputs)
    if receiver.constants is not None or receiver.taints or (receiver.names and not is_shared):
        return None
    if any(frame.state.cells.get(place, UNWRITTEN).shape != "opaque" for place in receiver.objects):
        return None
    guessed = frame.program.guessed_callee(frame.identifier.path, site.span)
    return guessed if guessed and frame.program.owner(guessed) else None


def _meaning(frame: Frame, site: Site, callee: Value, name: Name) -> Meaning:
    if isinstance(name, Class):
        return partial(_construct, frame, site, name)
    if isinstance(name, Code):
        return partial(_call_function, frame, _bound(frame, site, callee, name), name.function)
    assert isinstance(name, Library)
    return partial(_call_library, frame, site, name.name)


def _bound(frame: Frame, site: Site, callee: Value, code: Code) -> Site:
    function = frame.program.function(code.function)
    if not any(parameter.kind == "receiver" for parameter in function.parameters):
        return with_fields(site, receiver=None)
    if code.owner is None and site.receiver is not None:
        return site
    plain = sum(parameter.kind == "plain" for parameter in function.parameters)
    is_instance = code.owner is not None and code.owner.is_instance
    is_unbound = not is_instance and not frame.catalog.implicit_receiver
    given = len(site.positional) + len(site.keywords)
    if is_unbound and site.positional and (function.is_constructor or given == plain + 1):
        return with_fields(site, receiver=site.positional[0].value, positional=site.positional[1:])
    return with_fields(site, receiver=replace(callee, names=(code.owner,) if code.owner else ()))


def _any_of(frame: Frame, site: Site, meanings: Sequence[Meaning]) -> Value:
    if len(meanings) == 1:
        return meanings[0]()
    before, after, results = frame.state, None, []
    for meaning in meanings:
        frame.spend(before.size // 16)
        frame.state = before.copy()
        results.append(meaning())
        if results[-1] is not NOTHING:
            after = join_states(after, frame.state, site.name) if after else frame.state
    frame.state = after.copy() if after else before
    return join_all(results)


def _call_library(frame: Frame, site: Site, name: str) -> Value:
    behaviour = frame.catalog.behaviours.get(name)
    result = _call_described(frame, site, behaviour) if behaviour else _call_unknown(frame, site)
    if result is NOTHING or result.names:
        return result
    if behaviour and behaviour.operation and behaviour.operation not in _MAKE_OBJECTS:
        return result
    made = Library(name, typed=True) if frame.catalog.constructs(name) else reading.FOREIGN
    return replace(result, names=(reading.FOREIGN if name in frame.catalog.vague_types else made,))


def _call_described(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    run = partial(_maybe_call, frame)
    callback = _APPLY if behaviour.operation == "apply" else behaviour.callback
    if callback is not None:
        result = library.call_described(frame, site, with_fields(behaviour, callback=callback))
        return callbacks.run_described(frame, site, callback, result, run)
    result = library.call_described(frame, site, behaviour)
    if behaviour.operation or result is NOTHING:
        return result
    return callbacks.run_unknown(frame, site, result, run, passes_data=False)


def _maybe_call(frame: Frame, site: Site, function: Value) -> Value:
    return _any_of(frame, site, [partial(call_value, frame, site, function), lambda: UNKNOWN])


def _call_unknown(frame: Frame, site: Site) -> Value:
    """Also calls the functions that it is given, with whatever else it is given."""
    result = library.call_unknown(frame, site)
    if site.receiver is not None and any(isinstance(each, Library) for each in site.receiver.names):
        result = replace(result, names=(reading.FOREIGN,))
    return callbacks.run_unknown(frame, site, result, partial(_maybe_call, frame), passes_data=True)


def _construct(frame: Frame, site: Site, owner: Class) -> Value:
    constructors = frame.classes.constructors(owner)
    bases = frame.classes.library_bases(owner)
    described = [base for base in bases if base in frame.catalog.behaviours]
    if described and not constructors:
        return _call_library(frame, site, described[0])
    made = memory.allocate(frame.state, site.place("new"), Cell("opaque"))
    made = replace(made, names=(owner._replace(is_instance=True),))
    if not constructors:
        _assign_fields(frame, site, made, frame.classes.fields(owner))
        return made
    bound = with_fields(site, receiver=made)
    meanings = [
        partial(_call_function, frame, bound, each)
        for each in _overloads(frame, site, constructors)
    ]
    return NOTHING if _any_of(frame, site, meanings) is NOTHING else made


def _assign_fields(frame: Frame, site: Site, made: Value, fields: list[str]) -> None:
    """A class without a constructor of its own is taken to be a record."""
    given = dict(zip(fields, site.positional, strict=False)) | site.keywords
    for name, (value, _) in given.items():
        memory.store(frame.state, made, name, value)
    if extra := [*site.positional[len(fields) :], *site.spreads]:
        memory.add(frame.state, made, Value(taints=frame.contents(*(each.value for each in extra))))


def _call_function(
    frame: Frame, site: Site, callee: FunctionId, kind: Literal["call", "guess"] = "call"
) -> Value:
    frame.summaries.depend(frame.identifier, callee)
    if name := frame.program.described(callee):
        return _call_library(frame, site, name)
    if callee != frame.identifier:
        frame.summaries.called.add(callee)
    function = frame.program.function(callee)
    result = _summarised(frame, site, callee, kind)
    if result is NOTHING:
        return result
    if reading.is_harmless(frame, callee, function.result_type):
        return reading.without_data(result)
    if function.result_type and not result.names and result.constants is None:
        return replace(result, names=reading.declared_type(frame, callee, function.result_type))
    return result


def _summarised(
    frame: Frame, site: Site, callee: FunctionId, kind: Literal["call", "guess"]
) -> Value:
    arguments = site.bind(frame.state, frame.program.function(callee).parameters)
    due = attention.of_callee(frame, callee, arguments)
    if due is None:
        return library.call_unknown(frame, site)
    instantiation = Instantiation(frame, site, callee, arguments, kind, due)
    summary = instantiation.summary()
    result = instantiation.apply(summary)
    return result if summary.complete else library.call_unknown(frame, site)
