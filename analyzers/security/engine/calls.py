"""Works out what a call may mean, and runs each meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace as with_fields
from functools import partial
from typing import Literal

from msgspec.structs import replace

from analyzers.security.engine import library, memory, reading
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.instantiation import Instantiation
from analyzers.security.engine.state import UNWRITTEN, Cell, join_states
from analyzers.security.engine.values import (
    ELEMENT,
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

Meaning = Callable[[], Value]


def call_member(frame: Frame, site: Site, base: Value, name: str) -> Value:
    frame.ask_type(base)
    only_a_name = reading.is_namespace(base)
    member = reading.read(frame, base, name, site.span)
    if not only_a_name:
        site = with_fields(site, receiver=base)
    own = [each for each in member.names if isinstance(each, Code | Class)]
    if own and not _is_getter(frame, member):
        return call_value(frame, with_fields(site, receiver=None), member)
    for full_name in _library_names(frame, base, member, name):
        if full_name in frame.catalog.behaviours:
            return _call_library(frame, site, full_name)
    if only_a_name and not _is_described(frame, name, only_sinks=True):
        return call_value(frame, site, member)
    if _is_described(frame, name) and not _is_other_type(frame, base, name):
        return library.call_described(frame, site, frame.catalog.behaviours[f"*.{name}"])
    # A field may hold a function that only the caller knows.
    if not base.names or any(isinstance(each, Class) for each in base.names):
        frame.ask_type(member)
    if guessed := _guess(frame, site, base):
        return _call_function(frame, site, guessed, "guess")
    return _call_unknown(frame, site)


def call_value(frame: Frame, site: Site, callee: Value) -> Value:
    if not any(isinstance(name, Code) and name.owner for name in callee.names):
        frame.ask_type(callee)
    meanings = [_meaning(frame, site, callee, name) for name in _callable_names(frame, callee)]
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


def _callable_names(frame: Frame, callee: Value) -> list[Name]:
    """Reading a function that has a declared result gives that type too, which is not called."""
    names: list[Name] = []
    for name in callee.names:
        if isinstance(name, Library) and (name.typed or name == reading.FOREIGN):
            continue
        if not isinstance(name, Namespace | Pattern):
            names.append(name)
    described = [
        name
        for name in names
        if not isinstance(name, Library) or name.name in frame.catalog.behaviours
    ]
    return described or names[:1]


def _library_names(frame: Frame, base: Value, member: Value, name: str) -> list[str]:
    names = [each.name for each in member.names if isinstance(each, Library) and not each.typed]
    for each in base.names:
        if isinstance(each, Class):
            names += [f"{parent}.{name}" for parent in frame.program.library_bases(each)]
    return names


def _is_described(frame: Frame, name: str, only_sinks: bool = False) -> bool:
    behaviour = frame.catalog.behaviours.get(f"*.{name}")
    return behaviour is not None and (bool(behaviour.sinks) or not only_sinks)


def _is_other_type(frame: Frame, receiver: Value, name: str) -> bool:
    """A sink that is matched by its method's name alone needs a receiver of unknown type."""
    if not _is_described(frame, name, only_sinks=True):
        return False
    return any(isinstance(each, Library) and each.typed for each in receiver.names)


def _guess(frame: Frame, site: Site, receiver: Value) -> FunctionId | None:
    """Looking a method up by name reads the whole repository, so only real input justifies it."""
    is_shared = any(place.kind == "library" for place in receiver.inputs)
    if receiver.constants is not None or receiver.taints or (receiver.names and not is_shared):
        return None
    if any(frame.state.cells.get(place, UNWRITTEN).shape != "opaque" for place in receiver.objects):
        return None
    if not has_source(frame.contents(*(given.value for given in site.arguments))):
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
    plain = sum(parameter.kind == "plain" for parameter in function.parameters)
    is_unbound = code.owner is None or not code.owner.is_instance
    given = len(site.positional) + len(site.keywords)
    if is_unbound and site.positional and (function.is_constructor or given == plain + 1):
        return with_fields(site, receiver=site.positional[0].value, positional=site.positional[1:])
    return with_fields(site, receiver=replace(callee, names=(code.owner,) if code.owner else ()))


def _any_of(frame: Frame, site: Site, meanings: Sequence[Meaning]) -> Value:
    if len(meanings) == 1:
        return meanings[0]()
    before, after, results = frame.state, None, []
    for meaning in meanings:
        frame.state = before.copy()
        results.append(meaning())
        if results[-1] is not NOTHING:
            after = join_states(after, frame.state, site.name) if after else frame.state
    frame.state = after.copy() if after else before
    return join_all(results)


def _call_library(frame: Frame, site: Site, name: str) -> Value:
    behaviour = frame.catalog.behaviours.get(name)
    if behaviour is None:
        result = _call_unknown(frame, site)
    elif behaviour.operation == "apply":
        result = _apply(frame, site)
    else:
        result = library.call_described(frame, site, behaviour)
    if result is NOTHING or result.names or (behaviour and behaviour.operation):
        return result
    made = Library(name, typed=True) if frame.catalog.constructs(name) else reading.FOREIGN
    return replace(result, names=(reading.FOREIGN if name in frame.catalog.vague_types else made,))


def _apply(frame: Frame, site: Site) -> Value:
    """A list of what a function gives for each element of the other operands."""
    function = next((value for value in site.values if _callable_names(frame, value)), None)
    if function is None:
        return _call_unknown(frame, site)
    others = [value for value in site.values if value is not function]
    elements = [Given(frame.load(value, ELEMENT), site.span) for value in others]
    called = partial(call_value, frame, Site(site.span, f"{site.name}[]", None, elements), function)
    result = _any_of(frame, site, [called, lambda: UNKNOWN])
    return memory.allocate(frame.state, site.place(), Cell("list", rest=result))


def _call_unknown(frame: Frame, site: Site) -> Value:
    """Also calls the functions that it is given, with whatever else it is given."""
    result = library.call_unknown(frame, site)
    if site.receiver is not None and any(isinstance(each, Library) for each in site.receiver.names):
        result = replace(result, names=(reading.FOREIGN,))
    for value, span in site.arguments:
        for name in value.names:
            if isinstance(name, Code):
                others = frame.contents(*(each for each in site.values if each is not value))
                passed = Site(site.span, site.name, spreads=[Given(Value(taints=others), span)])
                called = _meaning(frame, passed, value, name)
                returned = _any_of(frame, site, [called, lambda: UNKNOWN])
                taints = merge_taints(result.taints, frame.contents(returned))
                result = replace(result, taints=taints)
    return result


def _construct(frame: Frame, site: Site, owner: Class) -> Value:
    program = frame.program
    constructors = program.constructors(owner)
    bases = program.library_bases(owner)
    described = [base for base in bases if base in frame.catalog.behaviours]
    if described and not constructors:
        return _call_library(frame, site, described[0])
    made = memory.allocate(frame.state, site.place("new"), Cell("opaque"))
    made = replace(made, names=(owner._replace(is_instance=True),))
    if not constructors:
        _assign_fields(frame, site, made, program.fields(owner))
        return made
    bound = with_fields(site, receiver=made)
    meanings = [partial(_call_function, frame, bound, each) for each in constructors]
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
    for name in frame.program.spec_names(callee):
        if name in frame.catalog.behaviours:
            return _call_library(frame, site, name)
    if callee != frame.identifier:
        frame.summaries.called.add(callee)
    function = frame.program.function(callee)
    arguments = site.bind(frame.state, function.parameters)
    instantiation = Instantiation(frame, site, callee, arguments, kind)
    summary = instantiation.summary()
    result = instantiation.apply(summary)
    if not summary.complete:
        return library.call_unknown(frame, site)
    if result is NOTHING:
        return result
    if function.result_type and not result.names and result.constants is None:
        return replace(result, names=reading.declared_type(frame, callee, function.result_type))
    return result
