"""Reads a global or a member: its data from memory, and what it is from names, types and specs."""

from collections.abc import Iterable
from typing import TypeGuard

from msgspec.structs import replace

from analyzers.security.engine import guards, knowledge
from analyzers.security.engine.catalog import last_part
from analyzers.security.engine.folding import fold
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import Cell
from analyzers.security.engine.values import (
    WILDCARDS,
    Class,
    Code,
    FunctionId,
    Hop,
    Key,
    Label,
    Library,
    Name,
    Namespace,
    Origin,
    Place,
    Taints,
    Value,
    constant,
    input_value,
    join_all,
    merge_taints,
    union,
)
from analyzers.security.specs.schema import Source
from retrieval.parsing.span import Span

_MAX_NAME_PARTS = 8
_ENUMERATION = "<enum>"
FOREIGN = Library("")
"""Marks a value that a library made, and whose type is not known."""


def is_namespace(value: Value) -> bool:
    """Whether the value is only a name, such as a module, and holds no data."""
    if not value.names or value.places or value.taints:
        return False
    return not has_library_type(value)


def read_global(frame: Frame, namespace: Namespace, span: Span) -> Value:
    """The value of a dotted name that is not local."""
    found = []
    meanings = frame.program.meanings(namespace)
    frame.spend(4 * (len(meanings) - 1))
    for meaning, rest in meanings:
        if isinstance(meaning, Place):
            value = input_value(meaning.prefix(0))
            for key in meaning.path:
                value = read(frame, value, key, span)
        elif isinstance(meaning, Library):
            value = _library_value(frame, meaning.name, span)
        elif isinstance(meaning, Class):
            value = Value(names=(meaning,), inputs={frame.program.class_place(meaning): ()})
        else:
            value = Value(names=(meaning,))
        for part in rest:
            value = read(frame, value, part, span)
        if isinstance(meaning, Class | Code | Place):
            frame.summary.paths.add(_path_of(meaning))
        found.append(value)
    return join_all(found)


def _path_of(meaning: Class | Code | Place) -> str:
    if isinstance(meaning, Place):
        return str(meaning.root[0])
    return meaning.path if isinstance(meaning, Class) else meaning.function.path


def read(frame: Frame, base: Value, key: Key, span: Span) -> Value:
    if base.constants is not None and isinstance(key, int):
        return replace(fold("char_at", [base, constant(key)]), taints=frame.contents(base))
    if base.names and isinstance(key, str) and (method := _method(frame, base, key)):
        return method
    value = frame.load(base, key)
    if value.identity is None and base.identity is not None and key not in WILDCARDS:
        value = replace(value, identity=(base.identity, key))
    elif key in WILDCARDS and value.identity is not None:
        value = replace(value, identity=None)
    if value.inputs:
        value = knowledge.informed(frame, value)
    if isinstance(key, str) and key not in WILDCARDS:
        if base.taints:
            value = _narrowed(base, value, key, span)
        if base.names:
            for place in base.inputs:
                frame.summary.assumed.setdefault(place, base.names)
            value = _with_members(frame, base, key, value, span)
    return guards.as_checked(frame.state, value)


def _method(frame: Frame, base: Value, key: str) -> Value | None:
    """The method with its receiver, in each class that the base may be of."""
    classes = frame.classes
    names: list[Name] = []
    for owner in base.names:
        if isinstance(owner, Class) and key not in WILDCARDS:
            frame.summary.paths.update(each.path for each in classes.lineage(owner))
            known = {name.function for name in names if isinstance(name, Code)}
            names += [
                Code(each, owner) for each in classes.methods(owner, key) if each not in known
            ]
    if not names:
        return None
    for place in base.inputs:
        frame.summary.assumed.setdefault(place, base.names)
    return guards.as_checked(frame.state, replace(base, names=tuple(names)))


def declared_type(frame: Frame, function: FunctionId, written: str) -> tuple[Name, ...]:
    """What a value is, given the type that a function declares for it."""
    return _instances(frame, frame.program.type_name(function, written))


def _instances(frame: Frame, name: Namespace) -> tuple[Name, ...]:
    found: list[Name] = []
    for meaning, rest in frame.program.meanings(name):
        if isinstance(meaning, Class) and not rest:
            found.append(meaning._replace(is_instance=True))
        elif isinstance(meaning, Library) and meaning.name not in frame.catalog.vague_types:
            behaviour = frame.catalog.behaviours.get(meaning.name)
            found.append(Library((behaviour and behaviour.returns) or meaning.name, typed=True))
    return tuple(found)


def is_harmless(frame: Frame, function: FunctionId, written: str | None) -> bool:
    """Whether a value of the type that a function declares can carry no attack."""
    harmless = frame.catalog.harmless_types
    if written is None or written in harmless:
        return written is not None
    if last_part(written) not in frame.catalog.harmless_words and _ENUMERATION not in harmless:
        return False
    return any(
        name.name in harmless if isinstance(name, Library) else is_enumeration(frame, name)
        for name in declared_type(frame, function, written)
    )


def is_enumeration(frame: Frame, name: Name) -> bool:
    """Whether it is one whose values are all fixed."""
    if _ENUMERATION not in frame.catalog.harmless_types or not isinstance(name, Class):
        return False
    file = frame.program.declarations(name.path)
    return file is not None and file.classes[name.name].kind == "enum"


def has_library_type(value: Value) -> bool:
    return any(isinstance(name, Library) and name.typed for name in value.names)


def without_data(value: Value) -> Value:
    """An input that it is for certain stays, so that a caller's constant can still be asked for."""
    is_whole = isinstance(value.identity, Place) and not value.identity.path
    return replace(value, objects=(), inputs=value.inputs if is_whole else {}, taints={})


def library_types(frame: Frame, names: Iterable[Name]) -> list[str]:
    """The library names among these, and those that the classes among them inherit from."""
    found = []
    for name in names:
        if isinstance(name, Library) and name != FOREIGN:
            found.append(name.name)
        elif isinstance(name, Class):
            found += frame.classes.library_bases(name)
    return found


def source_taints(frame: Frame, name: str, source: Source, span: Span) -> Taints:
    origin = Origin(name, source.label, source.confidence, None, source.rules)
    return {Label(origin): (Hop("source", frame.identifier, span),)}


def _narrowed(base: Value, value: Value, key: str, span: Span) -> Value:
    """Tells the parts of a source apart by the first key that is read from it."""
    taints: Taints = {}
    identity = value.identity
    for label, trace in value.taints.items():
        origin = label.origin
        if _is_whole_input(origin) and label in base.taints:
            label = Label(origin._replace(key=key), label.cleared)
            if len(value.taints) == 1 and all(hop.kind != "build" for hop in trace):
                identity = label.origin
            if len(trace) == 1 and span.contains(trace[0].span):
                trace = (trace[0]._replace(span=span),)
        taints = merge_taints(taints, {label: trace})
    return replace(value, taints=taints, identity=identity)


def _is_whole_input(origin: Origin | Place) -> TypeGuard[Origin]:
    return isinstance(origin, Origin) and origin.key is None and not origin.rules


def _with_members(frame: Frame, base: Value, key: str, value: Value, span: Span) -> Value:
    only_a_name = is_namespace(base)
    members = []
    for name in base.names:
        if isinstance(name, Namespace):
            members.append(read_global(frame, name._replace(parts=(*name.parts, key)), span))
        elif isinstance(name, Library) and name != FOREIGN:
            member = frame.catalog.canonical(f"{name.name}.{key}")
            is_short = member.count(".") < _MAX_NAME_PARTS
            if frame.catalog.leads_somewhere(member) or (only_a_name and is_short):
                members.append(_library_value(frame, member, span))
        elif isinstance(name, Class):
            if inner := frame.classes.nested(name, key):
                return Value(names=(inner,), inputs={frame.program.class_place(inner): ()})
            value = _with_class_field(frame, name, key, value)
            inherited = (f"{each}.{key}" for each in frame.classes.library_bases(name))
            known = filter(frame.catalog.leads_somewhere, inherited)
            members += [_library_value(frame, each, span) for each in known]
    if not members:
        return value
    found = join_all(members)
    if only_a_name or (
        found.taints and not any(key in cell.fields for cell in _cells(frame, base))
    ):
        return found
    return replace(value, names=union(value.names, found.names))


def _cells(frame: Frame, base: Value) -> list[Cell]:
    return [frame.state.cells[place] for place in base.places if place in frame.state.cells]


def _with_class_field(frame: Frame, owner: Class, key: str, value: Value) -> Value:
    if value.names or value.constants is not None or not owner.is_instance:
        return value
    declared = frame.classes.field_type(owner, key)
    if declared and ".".join(declared.parts) in frame.catalog.harmless_types:
        return without_data(value)
    names = _instances(frame, declared) if declared else ()
    if not any(isinstance(name, Library) for name in names):
        names = knowledge.field_names(frame, owner, key) or names
    return replace(value, names=names) if names else value


def _library_value(frame: Frame, name: str, span: Span) -> Value:
    names: tuple[Name, ...] = (Library(name),)
    if name in frame.catalog.shared:
        return replace(input_value(Place("library", (name,))), names=names)
    behaviour = frame.catalog.behaviours.get(name)
    if behaviour is None:
        return Value(names=names)
    if behaviour.returns and not behaviour.sinks:
        names += (Library(behaviour.returns, typed=True),)
    for source in behaviour.sources:
        if source.to == "result" and not (source.when or source.unless):
            taints = source_taints(frame, name, source, span)
            return Value(names=names, taints=taints, identity=next(iter(taints)).origin)
    return Value(names=names)
